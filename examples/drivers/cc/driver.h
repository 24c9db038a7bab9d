/* caif-cc and caif-c++, which differ only in the clang that they stand in for. */
#ifndef CC_DRIVER_H
#define CC_DRIVER_H

#include "jobs/process.h"

/* Whether a command line has the launcher's words. */
bool driver_is_launched(int count, char **words);

/* Serves such a command line, and returns the exit code. `shortcut` may be NULL. */
int driver_run(char **words, process_shortcut *shortcut);

#endif
