/* Profitability: whether a legal pair is worth making, and whether it is worth packing. */
#ifndef FUSE_COST_H
#define FUSE_COST_H

#include "caif/plan.h"
#include "fuse/hoist.h"
#include "fuse/job.h"
#include "fuse/pairs.h"

/* What is known of one block. */
struct costs {
    const struct job *job;
};

struct advice {
    caif_action action;
    caif_reason reason; /* Why not a stronger action. */
};

/* Studies a scanned block, in `arena`. False when memory runs out. */
bool costs_prepare(struct costs *costs, struct arena *arena, const struct job *job,
                   const struct pair_scan *scan);

/* Advises on a legal move, and assumes that the advice is taken. */
struct advice costs_advise(struct costs *costs, const struct candidate *candidate,
                           const struct move *move);

#endif
