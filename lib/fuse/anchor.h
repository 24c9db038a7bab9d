/*
 * Keeps LLVM's scheduler close to the order of a block that is short of registers.
 *
 * To hide latency it starts loads early and interleaves chains of arithmetic, even when that takes
 * more registers than there are. A spill costs more than a pair saves.
 */
#ifndef FUSE_ANCHOR_H
#define FUSE_ANCHOR_H

#include "fuse/job.h"

enum {
    MOST_ANCHORS = 16
};

/*
 * Floating-point results from just before a packed pair, which it takes as inputs and ignores. They
 * are live after it anyway, so they cost nothing, and it cannot start before them.
 */
struct anchors {
    LLVMValueRef values[MOST_ANCHORS];
    unsigned count;
};

struct anchors anchors_find(LLVMValueRef head);

/*
 * Tells the scheduler not to reorder the function for latency's sake, with a remark at `cause`. It
 * does nothing where LLVM cannot be told, or the user has chosen a processor to tune for. False
 * when memory runs out.
 */
bool anchor_function(const struct job *job, LLVMValueRef cause);

#endif
