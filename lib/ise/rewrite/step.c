/* Operations are built afresh, because the C API cannot clear every flag of a clone. */
#include "ise/rewrite/step.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>

#include "ise/lift.h"

/* For the operations that have no flags that could make poison. */
static LLVMValueRef build_clone(LLVMBuilderRef builder, LLVMValueRef model, LLVMValueRef *operands,
                                unsigned count)
{
    LLVMValueRef clone = LLVMInstructionClone(model);
    for (unsigned index = 0; index < count; index++) {
        LLVMSetOperand(clone, index, operands[index]);
    }

    size_t entry_count;
    LLVMValueMetadataEntry *entries =
        LLVMInstructionGetAllMetadataOtherThanDebugLoc(clone, &entry_count);
    for (unsigned index = 0; index < entry_count; index++) {
        LLVMSetMetadata(clone, LLVMValueMetadataEntriesGetKind(entries, index), NULL);
    }
    LLVMDisposeValueMetadataEntries(entries);
    LLVMInstructionSetDebugLoc(clone, NULL);

    LLVMInsertIntoBuilder(builder, clone);
    return clone;
}

static LLVMValueRef build_like(LLVMBuilderRef builder, LLVMValueRef model, LLVMValueRef *operands,
                               unsigned count)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(model);
    if (LLVMIsABinaryOperator(model)) {
        return LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
    }
    if (LLVMIsACastInst(model)) {
        return LLVMBuildCast(builder, opcode, operands[0], LLVMTypeOf(model), "");
    }

    switch (opcode) {
    case LLVMICmp:
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(model), operands[0], operands[1], "");
    case LLVMGetElementPtr:
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(model), operands[0], operands + 1,
                             count - 1, "");
    case LLVMCall:
        return LLVMBuildCall2(builder, LLVMGetCalledFunctionType(model), LLVMGetCalledValue(model),
                              operands, LLVMGetNumArgOperands(model), "");
    default:
        return build_clone(builder, model, operands, count);
    }
}

LLVMValueRef step_build(LLVMBuilderRef builder, struct arena *arena, const struct flow_node *model,
                        const LLVMValueRef *operands)
{
    unsigned count = (unsigned)LLVMGetNumOperands(model->value);
    LLVMValueRef *all = ARENA_NEW(arena, LLVMValueRef, count);
    if (!all) {
        return NULL;
    }
    for (unsigned index = 0; index < count; index++) {
        all[index] = LLVMGetOperand(model->value, index);
    }
    for (uint32_t operand = 0; operand < model->operands.count; operand++) {
        all[lift_operand_index(model, operand)] = operands[operand];
    }

    /* The builder folds an operation on constants. */
    LLVMValueRef value = build_like(builder, model->value, all, count);
    if (LLVMIsAInstruction(value) && LLVMCanValueUseFastMathFlags(model->value)) {
        LLVMSetFastMathFlags(value, LLVMGetFastMathFlags(model->value));
    }
    return value;
}
