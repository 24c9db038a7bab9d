/* All that `run` and `trace` write about their one core. False means the reason was printed. */
#ifndef SIM_RESULTS_H
#define SIM_RESULTS_H

#include "common/output.h"
#include "sim/simulation.h"

/* Zeroed, it is ready. */
struct results {
    struct output json;
    struct output konata;
    fusesim_profile *profile;
};

/* Comes before the run, so that a bad path does not cost a long one. */
bool results_open(struct results *results, const struct simulation *simulation);

/* Commits the files, and prints what is for people to `text`. */
bool results_write(struct results *results, const struct simulation *simulation, FILE *text);

void results_release(struct results *results);

#endif
