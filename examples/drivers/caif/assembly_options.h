/*
 * The options that 'caif sched' and 'caif exact' share. A function that returns false or NULL has
 * printed the reason.
 */
#ifndef CAIF_ASSEMBLY_OPTIONS_H
#define CAIF_ASSEMBLY_OPTIONS_H

#include "caif/subcommands.h"
#include "ir/pipeline.h"
#include "jobs/command.h"

#include <caif/assembly.h>
#include <getopt.h>

enum {
    OPTION_RULES = FIRST_LONG_OPTION,
    OPTION_NO_VOLATILE,
    OPTION_RESERVE,
    OPTION_STANDARD_CALLS,
    OPTION_SET,
    OPTION_STATS,
    OPTION_VERSION,
    FIRST_OWN_OPTION,
};

/* clang-format off */
#define ASSEMBLY_LONG_OPTIONS                                     \
    {"rules", required_argument, NULL, OPTION_RULES},             \
    {"no-volatile", no_argument, NULL, OPTION_NO_VOLATILE},       \
    {"reserve", required_argument, NULL, OPTION_RESERVE},         \
    {"standard-calls", no_argument, NULL, OPTION_STANDARD_CALLS}, \
    {"set", required_argument, NULL, OPTION_SET},                 \
    {"stats", no_argument, NULL, OPTION_STATS},                   \
    {"version", no_argument, NULL, OPTION_VERSION},               \
    {"help", no_argument, NULL, 'h'}
/* clang-format on */

#define ASSEMBLY_OPTIONS_HELP                                                                  \
    "  -o OUT.s           where to write (default: stdout)\n"                                  \
    "  --rules NAME|FILE  the pairs that the core fuses (default: cons-sbr64)\n"               \
    "  --no-volatile      promise that no plain load or store is volatile or atomic\n"         \
    "  --reserve REGISTER leave a register alone, as -ffixed-REGISTER does; may be repeated\n" \
    "  --standard-calls   promise that no temporary survives a call; false under -fipa-ra\n"   \
    "  --set NAME=VALUE   set any option that 'caif options' lists\n"

/* Zeroed, it has the defaults. */
struct assembly_options {
    const char *output_path; /* NULL if none is given. */
    bool wants_stats;
    unsigned facts;           /* enum caif_fact, of every function. */
    struct command reserved;  /* The names of registers. */
    struct pipeline pipeline; /* Only for its options. */
};

/* Applies what getopt_long returned for `word`, if it is not one of the command's own options. */
bool assembly_options_apply(struct assembly_options *options, const char *command, int option,
                            const char *word);

/* A scheduler that has been told all of them. */
caif_assembly *assembly_options_create(const struct assembly_options *options);

void assembly_options_destroy(struct assembly_options *options);

#endif
