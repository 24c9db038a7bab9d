/*
 * Unrolls innermost loops, so that accesses of successive iterations come to lie in one block.
 * Level paper doubles every small one, and level full chooses. Every other loop stays as it was.
 */
#ifndef FUSE_LOOP_UNROLL_H
#define FUSE_LOOP_UNROLL_H

#include "fuse/job.h"
#include "support/vector.h"

/* What unrolling leaves to be done after planning. Zero it first. */
struct unrolling {
    struct arena arena;
    VECTOR(struct run {
        LLVMBasicBlockRef first;
        LLVMBasicBlockRef end;
    })
    runs; /* Of blocks that may hold parts of several iterations. */
};

/* Leaves the function to be tidied (fuse/tidy.h). False, with valid IR, when memory runs out. */
bool unroll_loops(const struct job *job, struct unrolling *unrolling);

/*
 * Makes the unrolled loops safe for the back end, and frees `unrolling`. It takes type metadata
 * that the planner can use, so call it last, and also after a failure.
 */
void unroll_finish(const struct job *job, struct unrolling *unrolling);

#endif
