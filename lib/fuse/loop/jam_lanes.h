/* Builds one jammed copy of a loop's body, as an order lists it. */
#ifndef FUSE_LOOP_JAM_LANES_H
#define FUSE_LOOP_JAM_LANES_H

#include "fuse/loop/jam_order.h"
#include "fuse/loop/overlap.h"
#include "ir/expander.h"

struct jam_lanes {
    const struct jam_order *order;
    struct overlap_check *check;
    LLVMBuilderRef builder;
    bool drops_scopes;

    LLVMValueRef *values;      /* By step. */
    LLVMBasicBlockRef *blocks; /* For each original, a row with a block for each lane. */
    LLVMValueRef *offsets;     /* For each operation with a stride, its multiples up to `lanes`. */
};

/*
 * Gets the memory, and builds the strides where the expander stands, before the loop. Nothing else
 * here can fail. False when memory runs out.
 */
bool jam_lanes_prepare(struct jam_lanes *lanes, const struct jam_order *order,
                       struct overlap_check *check, struct expander *expander);

/*
 * Builds the body in new blocks before `position`, and returns the first. The builder is left at
 * the end of the last, which has no terminator. The copies of the root's phis have no entries.
 */
LLVMBasicBlockRef jam_lanes_build(const struct jam_lanes *lanes, LLVMBasicBlockRef position);

/* What stands for a value in a lane. Lane 0 has all of them, the others those that are data. */
LLVMValueRef jam_lanes_value(const struct jam_lanes *lanes, LLVMValueRef value, unsigned lane);

/* Builds what one of the root's phis would be after the last lane. */
LLVMValueRef jam_lanes_next_value(const struct jam_lanes *lanes, LLVMValueRef phi);

#endif
