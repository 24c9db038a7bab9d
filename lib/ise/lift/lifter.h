/* The steps that describe one block. Each that returns false has run out of memory. */
#ifndef ISE_LIFT_LIFTER_H
#define ISE_LIFT_LIFTER_H

#include "alias/alias.h"
#include "ise/lift/labels.h"

/* What the blocks of one function share. */
struct lifter {
    const struct ir_module *ir;
    const struct component_table *components;
    struct arena *arena; /* Of the program. */
    struct labels *labels;

    bool is_strict; /* Floating point may trap or round otherwise, so nothing is an operation. */
    struct loops loops;
    struct alias_analysis alias;
    struct arena scratch; /* Released after each block. */
};

/* Makes the nodes of `block->block`, with their labels, operands and cycles. */
bool lift_nodes(struct lifter *lifter, struct flow_block *block);

/* Fills each node's `follows`. */
bool lift_order(struct lifter *lifter, struct flow_block *block);

/* Lowers the cycles of a linked block's address arithmetic to what a compiler leaves of it. */
bool lift_discount_addressing(struct lifter *lifter, struct flow_block *block);

/* What the base core spends on an instruction. `operation` is NULL for a fixed one. */
uint32_t lift_cycles(const struct lifter *lifter, LLVMValueRef instruction,
                     const struct operation *operation);

/* Whether only loads and stores use an address, and can add an offset to it themselves. */
bool lift_folds_offset(LLVMValueRef address, int64_t offset_bytes);

/* A call that only tells the compiler something, and becomes no code. */
bool lift_is_marker(const struct ir_module *ir, LLVMValueRef instruction);

#endif
