/* The subcommands of caif. Each gets the arguments from its own name on, and tells its success. */
#ifndef CAIF_SUBCOMMANDS_H
#define CAIF_SUBCOMMANDS_H

#include <stdbool.h>

bool run_exact(int count, char **arguments);
bool run_hints(int count, char **arguments);
bool run_ise(int count, char **arguments);
bool run_opt(int count, char **arguments);
bool run_options(int count, char **arguments);
bool run_rules(int count, char **arguments);
bool run_sched(int count, char **arguments);

/* Gets the arguments of "ise", among which is "--suggest-rules". */
bool run_suggest_rules(int count, char **arguments);

/* Gets the words after "hints collect", which end in NULL. */
bool run_hints_collect(char **words);

enum {
    FIRST_LONG_OPTION = 256 /* The lowest value for an option that has no letter. */
};

/* Explains what getopt_long returned for `word`. Returns false. */
bool report_bad_option(const char *command, int option, const char *word);

/* Whether getopt_long has left just one of `count` arguments. If not, says so. */
bool has_one_input(const char *command, int count);

/* Answers --version. */
bool print_version(void);

#endif
