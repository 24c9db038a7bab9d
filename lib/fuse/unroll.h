/*
 * Dynamic unrolling: doubles small innermost loops, so that accesses of successive iterations
 * come to lie in one block. Every other loop stays as it was.
 */
#ifndef FUSE_UNROLL_H
#define FUSE_UNROLL_H

#include "fuse/job.h"
#include "support/vector.h"

/* What unrolling leaves to be done after planning. Zero it first. */
struct unrolling {
    struct arena arena;
    VECTOR(LLVMBasicBlockRef) blocks; /* Those that hold the second half of a doubled loop. */
};

/* May leave dead instructions. False when memory runs out; each loop is then doubled or untouched.
 */
bool unroll_loops(const struct job *job, struct unrolling *unrolling);

/*
 * Makes the doubled loops safe for the back end, and frees `unrolling`. It takes type metadata
 * that the planner can use, so call it last, and also after a failure.
 */
void unroll_finish(const struct job *job, struct unrolling *unrolling);

#endif
