#include "ir/edit.h"

#include <llvm-c/DebugInfo.h>
#include <stdbool.h>
#include <string.h>

#include "ir/module.h"

enum {
    LONGEST_KEPT_NAME = 128
};

void edit_locate_at(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
}

LLVMValueRef edit_build_phi(LLVMBuilderRef builder, LLVMBasicBlockRef block, LLVMTypeRef type,
                            const char *name)
{
    LLVMPositionBuilderBeforeInstrAndDbgRecords(builder, LLVMGetFirstInstruction(block));
    return LLVMBuildPhi(builder, type, name);
}

LLVMValueRef edit_build_copy(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    edit_locate_at(builder, instruction);
    if (!LLVMIsAPHINode(instruction)) {
        LLVMValueRef copy = LLVMInstructionClone(instruction);
        LLVMInsertIntoBuilder(builder, copy);
        return copy;
    }

    LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(instruction), "");
    if (LLVMCanValueUseFastMathFlags(instruction)) {
        LLVMSetFastMathFlags(phi, LLVMGetFastMathFlags(instruction));
    }
    return phi;
}

LLVMValueRef edit_build_offset(LLVMBuilderRef builder, LLVMValueRef pointer, int64_t offset_bytes)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(pointer));
    LLVMValueRef index =
        LLVMConstInt(LLVMInt64TypeInContext(context), (uint64_t)offset_bytes, true);
    return edit_build_advance(builder, pointer, index);
}

LLVMValueRef edit_build_advance(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef bytes)
{
    LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(pointer)));
    return LLVMBuildGEP2(builder, byte, pointer, &bytes, 1, "");
}

void edit_move_before(LLVMBuilderRef builder, LLVMValueRef instruction, LLVMValueRef successor)
{
    size_t length;
    LLVMInstructionRemoveFromParent(instruction);
    LLVMPositionBuilderBefore(builder, successor);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMInsertIntoBuilderWithName(builder, instruction, LLVMGetValueName2(instruction, &length));
}

void edit_replace(LLVMValueRef instruction, LLVMValueRef replacement)
{
    /* A name is free only once its owner is gone, and goes with it. */
    char name[LONGEST_KEPT_NAME];
    size_t length;
    const char *old_name = LLVMGetValueName2(instruction, &length);
    length = length < sizeof name ? length : sizeof name;
    memcpy(name, old_name, length);

    LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
    LLVMSetValueName2(replacement, name, length);
}

void edit_set_use(LLVMUseRef use, LLVMValueRef value)
{
    LLVMValueRef user = LLVMGetUser(use);
    unsigned index = 0;
    while (LLVMGetOperandUse(user, index) != use) {
        index++;
    }
    LLVMSetOperand(user, index, value);
}

void edit_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef source)
{
    LLVMAddIncoming(phi, &value, &source, 1);
}

LLVMValueRef edit_incoming_from(LLVMValueRef phi, LLVMBasicBlockRef source)
{
    unsigned index = 0;
    while (LLVMGetIncomingBlock(phi, index) != source) {
        index++;
    }
    return LLVMGetIncomingValue(phi, index);
}

/*
 * The C API cannot set a phi's block, but replacing a block's uses also renames it in the phis of
 * its last instruction's successors. Replacing them back, from an empty block, renames nothing.
 */
LLVMBasicBlockRef edit_split_edge(LLVMBuilderRef builder, LLVMBasicBlockRef from,
                                  LLVMBasicBlockRef to, const char *name)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(from);
    LLVMBasicBlockRef middle =
        LLVMInsertBasicBlockInContext(LLVMGetTypeContext(LLVMTypeOf(terminator)), to, name);
    LLVMMoveBasicBlockAfter(middle, from);

    LLVMPositionBuilderAtEnd(builder, from);
    LLVMValueRef decoy = LLVMBuildBr(builder, to);
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(from), LLVMBasicBlockAsValue(middle));
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(middle), LLVMBasicBlockAsValue(from));
    LLVMInstructionEraseFromParent(decoy);

    edit_redirect(from, to, middle);
    LLVMPositionBuilderAtEnd(builder, middle);
    edit_locate_at(builder, terminator);
    LLVMBuildBr(builder, to);
    return middle;
}

void edit_redirect(LLVMBasicBlockRef source, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(source);
    for (unsigned index = 0; index < LLVMGetNumSuccessors(terminator); index++) {
        if (LLVMGetSuccessor(terminator, index) == from) {
            LLVMSetSuccessor(terminator, index, to);
        }
    }
}

void edit_rename_predecessor(LLVMBuilderRef builder, LLVMBasicBlockRef block,
                             LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    LLVMValueRef phi = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(phi)) {
        LLVMPositionBuilderBefore(builder, phi);
        LLVMValueRef renamed = edit_build_copy(builder, phi);
        for (unsigned index = 0; index < LLVMCountIncoming(phi); index++) {
            LLVMBasicBlockRef source = LLVMGetIncomingBlock(phi, index);
            source = source == from ? to : source;
            if (source) {
                edit_add_incoming(renamed, LLVMGetIncomingValue(phi, index), source);
            }
        }
        edit_replace(phi, renamed);
        phi = LLVMGetNextInstruction(renamed);
    }
}

LLVMValueRef edit_build_sum(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef offset)
{
    if (LLVMIsNull(offset)) {
        return value;
    }
    if (ir_is_pointer(value)) {
        return edit_build_advance(builder, value, offset);
    }
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMBuildAdd(builder, value, LLVMBuildTruncOrBitCast(builder, offset, type, ""), "");
}
