/* Operations that IR spells out, but that RV64GC does within a neighbour's instruction. */
#ifndef ISE_LIFT_FOLDING_H
#define ISE_LIFT_FOLDING_H

#include "ir/module.h"

/* The mask of a shift's amount, the first half of `sext.w`, or the sign of a fused operand. */
bool folds_into_users(LLVMValueRef operation);

/* A mask, or logic on loads, which leaves zeros in the rest of its register. */
bool clears_upper_bits(LLVMValueRef value);

/* A floating-point sum or difference that becomes one instruction with a product. */
bool absorbs_product(LLVMValueRef sum);

/* An `and` or `or` of conditions that becomes a branch for each of them. */
bool becomes_branches(LLVMValueRef instruction);

#endif
