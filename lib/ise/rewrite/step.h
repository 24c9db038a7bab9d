/* Repeats one operation on other operands. */
#ifndef ISE_REWRITE_STEP_H
#define ISE_REWRITE_STEP_H

#include "ise/graph.h"

#include <llvm-c/Types.h>

/*
 * Builds what `model` does, with a value for each of its node's operands. Of all that LLVM knows
 * about the model, only the fast-math flags carry over: promises such as `nsw` or a range may be
 * false of another instance. NULL when memory runs out.
 */
LLVMValueRef step_build(LLVMBuilderRef builder, struct arena *arena, const struct flow_node *model,
                        const LLVMValueRef *operands);

#endif
