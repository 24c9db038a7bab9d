#include "fuse/prune.h"

#include "ir/module.h"

static bool has_no_effect(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction)) {
        return !LLVMGetVolatile(instruction) &&
               LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
    }
    return LLVMIsABinaryOperator(instruction) || LLVMIsAUnaryOperator(instruction) ||
           LLVMIsACastInst(instruction) || LLVMIsACmpInst(instruction) ||
           LLVMIsAGetElementPtrInst(instruction) || LLVMIsASelectInst(instruction);
}

/* Going backwards meets users before what they use, so whole chains go in one sweep. */
void prune_dead_code(LLVMValueRef function)
{
    for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
         block = LLVMGetPreviousBasicBlock(block)) {
        LLVMValueRef previous;
        for (LLVMValueRef instruction = LLVMGetLastInstruction(block); instruction;
             instruction = previous) {
            previous = LLVMGetPreviousInstruction(instruction);
            if (!LLVMGetFirstUse(instruction) && has_no_effect(instruction)) {
                LLVMInstructionEraseFromParent(instruction);
            }
        }
    }
}
