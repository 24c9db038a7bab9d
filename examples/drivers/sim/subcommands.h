/* The subcommands of fusesim. Each returns the process's exit code. */
#ifndef SIM_SUBCOMMANDS_H
#define SIM_SUBCOMMANDS_H

#include "sim/request.h"

/* Lower codes belong to the guest, and higher ones to signals. */
enum {
    EXIT_OWN_ERROR = 125
};

struct subcommand {
    const char *name;
    const char *summary;
    const char *usage;       /* What follows the name. */
    const char *description; /* Whole lines. */
    const char *example;     /* What follows the name. */
    unsigned options;        /* enum option_group */
    int (*run)(const struct request *request);
};

extern const struct subcommand run_subcommand;
extern const struct subcommand trace_subcommand;
extern const struct subcommand core_subcommand;
extern const struct subcommand compare_subcommand;
extern const struct subcommand parameters_subcommand;
extern const struct subcommand statistics_subcommand;

#endif
