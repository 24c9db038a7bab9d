/* How often each block of a function runs. A function that returns false has run out of memory. */
#ifndef ISE_LIFT_WEIGHTS_H
#define ISE_LIFT_WEIGHTS_H

#include "ir/frequency.h"
#include "ir/loops.h"

/* Set the first four fields and zero the rest. */
struct block_weights {
    const struct ir_module *ir;
    struct arena *arena;
    LLVMValueRef function;
    bool is_measured; /* The module has a profile, so a function without counts never ran. */

    struct loops loops; /* These two are as of the latest survey. */
    struct frequencies frequencies;
    struct map by_block;
};

bool module_has_profile(const struct ir_module *ir);

/* Looks at the function as it now is, and weighs the blocks that have no weight yet. */
bool block_weights_survey(struct block_weights *weights);

/* Zero for a block that is unreachable, or never ran. */
double block_weight(const struct block_weights *weights, LLVMBasicBlockRef block);

bool block_weight_set(struct block_weights *weights, LLVMBasicBlockRef block, double weight);

/* For a deleted block, whose address a new one may get. */
bool block_weight_forget(struct block_weights *weights, LLVMBasicBlockRef block);

#endif
