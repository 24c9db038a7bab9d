/*
 * Puts the jammed loops of a plan in front of the original, which then runs the iterations that
 * they leave, or all of them if the run-time check fails. If it can never run, it is deleted.
 */
#ifndef FUSE_LOOP_JAM_REWRITE_H
#define FUSE_LOOP_JAM_REWRITE_H

#include "fuse/loop/jam_cost.h"
#include "fuse/loop/overlap.h"

/* The blocks that a rewrite has made, in the body's arena. */
struct jam_layout {
    LLVMBasicBlockRef gate;  /* It counts the iterations, and lets too few pass all else by. */
    LLVMBasicBlockRef setup; /* It holds the check and the strides. */
    struct jam_stage_layout {
        LLVMBasicBlockRef entering;
        const LLVMBasicBlockRef *copies; /* For each block of the body, one or NULL by lane. */
        LLVMBasicBlockRef after;         /* It runs even if the stage does not. */
    } stages[JAM_MOST_STAGES];
    LLVMBasicBlockRef rest; /* The original's preheader. NULL once the original is deleted. */
    LLVMBasicBlockRef exit;
};

/*
 * Outdates the body, the root's description and those of the loops around and inside it. False,
 * with valid IR that does what it did, when memory runs out.
 */
bool jam_rewrite(struct jam_body *body, const struct jam_plan *plan, struct overlap_check *check,
                 struct jam_layout *layout);

#endif
