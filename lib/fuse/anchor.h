/*
 * Keeps a packed pair from being started too early.
 *
 * LLVM's scheduler hides a load's latency by putting off the arithmetic before it, even when that
 * takes more registers than there are. An *anchor* is a result of that arithmetic, given to the
 * pair as an input that it ignores. Anchors are live after the pair anyway, so they cost nothing,
 * and the block needs no more registers than its order in the IR does.
 */
#ifndef FUSE_ANCHOR_H
#define FUSE_ANCHOR_H

#include "fuse/liveness.h"

enum {
    MOST_ANCHORS = 16
};

struct anchors {
    LLVMValueRef values[MOST_ANCHORS];
    unsigned count;
};

/* The anchors for the pair that starts at `head`, in the register files for which `wanted` is set.
 */
struct anchors anchors_find(LLVMValueRef head, const bool *wanted);

#endif
