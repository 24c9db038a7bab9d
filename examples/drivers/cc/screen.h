/* Keeps from clang and lld the IR that would crash them. */
#ifndef CC_SCREEN_H
#define CC_SCREEN_H

#include "jobs/command.h"

/* Checks the files of IR that a job names. If it returns false, it has printed the reason. */
bool screen_job(const struct command *job);

#endif
