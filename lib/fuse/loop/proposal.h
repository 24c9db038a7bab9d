/* What versioning an innermost loop would check, where, and what that would gain. */
#ifndef FUSE_LOOP_PROPOSAL_H
#define FUSE_LOOP_PROPOSAL_H

#include "fuse/job.h"
#include "fuse/loop/overlap.h"

/* What the proposals for one function share. */
struct proposer {
    const struct job *job;
    struct alias_analysis *alias;
    const struct loops *loops;
};

/* Holds pointers into itself: do not copy it. */
struct proposal {
    const struct loop *loop;
    struct dependences dependences; /* Of `loop`. The check stands before their root. */
    struct overlap_check check;
    bool is_in_doubt;  /* Some accesses may meet, or some index may wrap, for all that is known. */
    bool is_checkable; /* A check could settle some of that. */
    unsigned gain;     /* In half accesses an iteration: one for each that pairs, two if it goes. */
};

/* How many conditions the check has. Without any there is nothing to version on. */
static inline size_t proposal_test_count(const struct proposal *proposal)
{
    const struct nest *nest = &proposal->dependences.nest;
    return proposal->check.tests.count + nest->narrow_indices.count + nest->steady_phis.count;
}

/*
 * Fills a zeroed proposal, for a loop that can be isolated and has an entering block. It changes
 * nothing. False when memory runs out. Release it in either case.
 */
bool proposal_make(struct proposal *proposal, const struct proposer *proposer,
                   const struct loop *loop);

void proposal_release(struct proposal *proposal);

#endif
