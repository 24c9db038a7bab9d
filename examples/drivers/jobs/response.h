/* Response files: "@FILE" on a command line stands for the words in FILE. */
#ifndef JOBS_RESPONSE_H
#define JOBS_RESPONSE_H

#include "jobs/command.h"

/* Appends `word`, or the words that it stands for. False, with a message, for a bad file. */
bool response_expand(struct command *command, const char *word);

#endif
