/* Unrolls loops before the search, so that the work of several iterations lies in one block. */
#ifndef ISE_LIFT_UNROLL_H
#define ISE_LIFT_UNROLL_H

#include "fuse/loop/unroll.h"
#include "ise/lift/weights.h"

/* The module's account. Set `factor` and zero the rest. */
struct unroll_budget {
    unsigned factor; /* The most iterations in a round. */
    uint64_t added_instructions;
    uint64_t loop_count;
};

/*
 * Unrolls the suitable loops of a surveyed function, and shares each one's weight among its copies.
 * It begins a rewrite if it changes anything. Call overlap_remove_notes next, and
 * module_end_rewrite and unroll_finish once the function has been described; all three also after a
 * failure. False when memory runs out.
 */
bool unroll_for_search(const struct job *job, struct block_weights *weights,
                       struct unroll_budget *budget, struct unrolling *unrolling);

#endif
