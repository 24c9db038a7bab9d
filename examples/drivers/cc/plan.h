/*
 * The jobs that clang would run for a command line. Asking clang, instead of imitating it, gets
 * every default name, search path and link order right, in each version.
 */
#ifndef CC_PLAN_H
#define CC_PLAN_H

#include "jobs/process.h"

struct plan {
    struct command *jobs; /* In order. */
    size_t job_count;
    char *log; /* All that clang printed. */
};

/* Fills a zeroed plan. False if clang rejects the command line: the diagnostics say why. */
bool plan_make(struct plan *plan, const struct workspace *workspace, const struct command *clang);

/* Prints what clang said of the command line; with `verbose`, its banner too. */
void plan_print_diagnostics(const struct plan *plan, bool verbose);

void plan_destroy(struct plan *plan);

#endif
