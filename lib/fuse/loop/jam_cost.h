/* Whether jamming pays, and with how many lanes. Nothing here bears on legality. */
#ifndef FUSE_LOOP_JAM_COST_H
#define FUSE_LOOP_JAM_COST_H

#include "fuse/job.h"
#include "fuse/loop/jam_order.h"
#include "ir/frequency.h"

enum {
    JAM_MOST_STAGES = 2
};

/*
 * The first stage is a jammed loop that runs while it can fill its lanes. What it leaves fills the
 * second at most once. The original loop runs the rest.
 */
struct jam_plan {
    const struct jam_order *stages[JAM_MOST_STAGES];
    size_t stage_count;
    uint64_t added_instructions;
    uint64_t measured_trips; /* Zero without a profile. */
};

static inline bool jam_weighs_costs(const struct job *job)
{
    return job->settings->cost_model && job->settings->jam_factor == 0;
}

/*
 * Fills the plan, in the body's arena, or says why the loop is better left alone. `test_count` is
 * the length of the run-time check.
 */
caif_reason jam_choose(struct jam_plan *plan, const struct job *job,
                       const struct frequencies *frequencies, struct jam_body *body,
                       size_t test_count);

#endif
