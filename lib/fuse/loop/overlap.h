/*
 * A run-time check, made before a nest of loops, that some of its accesses stay apart.
 *
 * Accesses at constant distances form a group, which covers one range of bytes while the nest runs.
 * The check compares ranges. It may fail needlessly, but it never traps and is never poison.
 */
#ifndef FUSE_LOOP_OVERLAP_H
#define FUSE_LOOP_OVERLAP_H

#include "fuse/loop/dependence.h"

/* Set `dependences`, in whose arena it lives, and zero the rest. */
struct overlap_check {
    struct dependences *dependences;
    VECTOR(struct overlap_group *) groups;
    VECTOR(struct overlap_test) tests; /* Each costs about six instructions. */
};

/* Adds a pair whose dependence is DEPENDENCE_CHECKABLE. False when memory runs out. */
bool overlap_require(struct overlap_check *check, const struct reference *first,
                     const struct reference *second);

/* Builds the check as an i1, where the root is about to be entered. NULL when memory runs out. */
LLVMValueRef overlap_build(struct overlap_check *check, LLVMBuilderRef builder);

/*
 * Records on the accesses, as `noalias` scopes, the ranges that the check has shown to be disjoint.
 * Call it once the fallback has been copied. False when memory runs out, which only loses facts.
 */
bool overlap_annotate(const struct overlap_check *check);

#endif
