/*
 * The checks that hoisting and sinking share.
 *
 * Nothing is speculated. An access crosses only instructions that are sure to pass control on, so
 * whatever moves runs exactly when it did, on the same operands. That is why a division may move,
 * and why flags and metadata that imply poison or undefined behaviour stay true.
 */
#ifndef FUSE_INQUIRY_H
#define FUSE_INQUIRY_H

#include "fuse/hoist.h"

/* One request under examination. Each check returns false after it has set the verdict. */
struct inquiry {
    const struct hoister *hoister;
    struct alias_analysis *alias;
    const struct ir_module *ir;
    struct access head;
    struct access tail;
    struct move *move;
    struct verdict verdict;
};

bool inquiry_refuse(struct inquiry *inquiry, caif_reason reason, LLVMValueRef blocker);

/* Describes head and tail, and lists the catalyst with an empty chain. */
bool inquiry_open(struct inquiry *inquiry);

/* How many of the tail's operands it keeps, from the first. */
int inquiry_tail_operands(const struct inquiry *inquiry);

/* A pinned pair moves whole or not at all. `index` may be that of its second half. */
void inquiry_keep_pair_together(struct inquiry *inquiry, size_t index);

/* Whether an instruction may be in a chain. */
bool inquiry_check_movable(struct inquiry *inquiry, LLVMValueRef instruction);

/* Whether any access at all may cross what stays of the catalyst. */
bool inquiry_check_barriers(struct inquiry *inquiry);

/* Whether an access that moves depends on another instruction through memory. */
bool inquiry_conflicts(const struct inquiry *inquiry, const struct access *access,
                       LLVMValueRef other);

/* Whether an access may cross an instruction that stays. A conflict is refused as `conflict`. */
bool inquiry_check_crossing(struct inquiry *inquiry, const struct access *access,
                            LLVMValueRef crossed, caif_reason conflict);

/* The rest of the checks for each direction, after inquiry_open. They fill in the chain. */
bool inquiry_check_rising(struct inquiry *inquiry);
bool inquiry_check_sinking(struct inquiry *inquiry);

#endif
