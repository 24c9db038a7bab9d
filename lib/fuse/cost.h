/* Profitability: whether a legal pair is worth making, and whether it is worth packing. */
#ifndef FUSE_COST_H
#define FUSE_COST_H

#include "caif/plan.h"
#include "fuse/job.h"
#include "fuse/pressure.h"

struct advice {
    caif_action action;
    caif_reason reason; /* Why not a stronger action. */
};

/* Advises on a candidate that may be clustered, and adds what it advises to `pressure`. */
struct advice cost_advise(const struct job *job, struct pressure *pressure,
                          const struct candidate *candidate);

#endif
