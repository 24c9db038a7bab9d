/* The cost model of unrolling at level full: whether a loop gains, and by which factor. */
#ifndef FUSE_LOOP_FACTOR_H
#define FUSE_LOOP_FACTOR_H

#include "fuse/demand.h"
#include "fuse/loop/repeat.h"
#include "fuse/loop/slots.h"
#include "ir/frequency.h"

/* What is known of a loop that may legally be unrolled. */
struct prospect {
    const struct job *job;
    const struct frequencies *frequencies;
    const struct loop *loop;
    struct slots slots;
    struct demand demand;
    uint64_t trips;      /* If they are a constant; otherwise zero. */
    uint64_t most_trips; /* Or UINT64_MAX. */
};

/* Sets `repetition`, or says why the loop should stay as it is. */
caif_reason factor_choose(const struct prospect *prospect, struct repetition *repetition);

/* What the repetition takes from the budget of fuse/loop/growth.h. */
uint64_t factor_growth(const struct prospect *prospect, struct repetition repetition);

/* How many registers the sums of the unrolled loop may be split over (fuse/loop/split.h). */
unsigned factor_lanes(const struct prospect *prospect);

#endif
