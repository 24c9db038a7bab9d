/* The subcommands of caif. Each gets the arguments from its own name on, and tells its success. */
#ifndef CAIF_SUBCOMMANDS_H
#define CAIF_SUBCOMMANDS_H

#include <stdbool.h>

bool run_opt(int count, char **arguments);
bool run_options(int count, char **arguments);
bool run_rules(int count, char **arguments);

/* Answers --version. */
bool print_version(void);

#endif
