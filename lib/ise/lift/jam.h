/* Jams nests before the search, so that the sums of several outer iterations lie in one block. */
#ifndef ISE_LIFT_JAM_H
#define ISE_LIFT_JAM_H

#include "fuse/job.h"
#include "ise/lift/weights.h"

/* The module's account. Set `factor` and zero the rest. */
struct jam_budget {
    unsigned factor; /* The most lanes. */
    uint64_t added_instructions;
    uint64_t nest_count;
};

/*
 * Jams the suitable nests of a surveyed function, shares each one's weight among its copies, and
 * surveys it again. It begins a rewrite if it changes anything: call module_end_rewrite once the
 * function has been described, and also after a failure. False when memory runs out.
 */
bool jam_for_search(const struct job *job, struct block_weights *weights,
                    struct jam_budget *budget);

#endif
