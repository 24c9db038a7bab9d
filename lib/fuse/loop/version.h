/* Gives a loop a fast version, which runs when a check has shown that its accesses stay apart. */
#ifndef FUSE_LOOP_VERSION_H
#define FUSE_LOOP_VERSION_H

#include "fuse/job.h"
#include "fuse/loop/overlap.h"

enum {
    VERSION_MOST_COPIES = 16
};

/*
 * Builds the check before its root, which must be copyable and have an entering block, and sends a
 * failure to a copy of the nest. No pass touches that copy's loops, which get the hint
 * `llvm.loop.unroll.disable`. The original blocks become the fast version, with a preheader and
 * with scopes. Find the loops again afterwards. False, with valid IR, when memory runs out.
 */
bool version_nest(struct overlap_check *check);

/* The pass: versions the innermost loops where that lets pairs form. False without memory. */
bool version_loops(const struct job *job);

/*
 * A loop that may run in place has accesses that can meet within an iteration but not across two.
 * Scopes can say so only once it is unrolled. The unroller calls this on each instruction of each
 * of the `copies` iterations that it has merged, after it has made all copies and the remainder.
 */
void version_mark_copy(const struct ir_module *ir, LLVMValueRef instruction, unsigned copy,
                       unsigned copies);

#endif
