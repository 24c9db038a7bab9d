/* How long a jammed body takes on a typical out-of-order core, and whether it spills. */
#ifndef FUSE_LOOP_JAM_ESTIMATE_H
#define FUSE_LOOP_JAM_ESTIMATE_H

#include "fuse/loop/jam_order.h"
#include "ir/frequency.h"

struct jam_estimate {
    double cycles;        /* For one run of the body, with all its lanes and inner loops. */
    unsigned path_cycles; /* Of the longest chain outside the inner loops. */
    bool spills;
};

/* A loop's constant trip count, or failing that its measured or guessed one. */
double jam_expected_trips(const struct ir_module *ir, const struct frequencies *frequencies,
                          const struct loop *loop);

/*
 * With one lane, it describes the loop as the unroller and the planner would leave it. False when
 * memory runs out.
 */
bool jam_estimate(struct jam_estimate *estimate, const struct jam_order *order,
                  const struct frequencies *frequencies);

#endif
