/* Takes from moved instructions what held only under their branch, and carries out a proof. */
#include "ir/edit.h"
#include "ir/version.h"
#include "speculate/safety/safety.h"

static void strip_flags(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMMul:
    case LLVMShl:
    case LLVMSub:
    case LLVMTrunc:
        LLVMSetNSW(instruction, false);
        LLVMSetNUW(instruction, false);
        break;
    case LLVMAShr:
    case LLVMLShr:
    case LLVMSDiv:
    case LLVMUDiv:
        LLVMSetExact(instruction, false);
        break;
    case LLVMUIToFP:
    case LLVMZExt:
        LLVMSetNNeg(instruction, false);
        break;
    case LLVMOr:
        LLVMSetIsDisjoint(instruction, false);
        break;
    case LLVMGetElementPtr:
        LLVMGEPSetNoWrapFlags(instruction, 0);
        break;
    case LLVMICmp:
        version_clear_same_sign(instruction);
        break;
    default:
        break;
    }
}

/* Only hints stay, and the source location. The answers of the points-to analysis go too. */
static void strip_metadata(const struct ir_module *ir, LLVMValueRef instruction)
{
    size_t count;
    LLVMValueMetadataEntry *entries =
        LLVMInstructionGetAllMetadataOtherThanDebugLoc(instruction, &count);
    for (unsigned index = 0; index < count; index++) {
        unsigned kind = LLVMValueMetadataEntriesGetKind(entries, index);
        if (kind != ir->metadata_kinds[METADATA_PROFILE] &&
            kind != ir->metadata_kinds[METADATA_NONTEMPORAL]) {
            LLVMSetMetadata(instruction, kind, NULL);
        }
    }
    LLVMDisposeValueMetadataEntries(entries);
}

/* An intrinsic's declaration says all that is true of it everywhere. */
static void strip_attributes(LLVMValueRef call)
{
    unsigned last_kind = LLVMGetLastEnumAttributeKind();
    for (unsigned index = LLVMAttributeReturnIndex; index <= LLVMGetNumArgOperands(call); index++) {
        for (unsigned kind = 1; kind < last_kind && LLVMGetCallSiteAttributeCount(call, index) > 0;
             kind++) {
            LLVMRemoveCallSiteEnumAttribute(call, index, kind);
        }
    }
}

static void strip(const struct ir_module *ir, LLVMValueRef instruction)
{
    strip_flags(instruction);
    strip_metadata(ir, instruction);
    if (LLVMIsACallInst(instruction)) {
        strip_attributes(instruction);
    }
}

void safety_strip(struct alias_analysis *alias, LLVMValueRef instruction)
{
    strip(&alias->ir, instruction);
    addresses_forget(&alias->addresses);
}

/* Both kinds of repair only make a value more defined, so its other users are none the worse. */
static void carry_out(const struct ir_module *ir, const struct repair *repair,
                      LLVMBuilderRef builder)
{
    if (!repair->freezes) {
        strip(ir, repair->instruction);
        return;
    }

    LLVMValueRef operand = LLVMGetOperand(repair->instruction, repair->operand);
    if (!LLVMIsAFreezeInst(operand)) {
        LLVMPositionBuilderBefore(builder, repair->instruction);
        edit_locate_at(builder, repair->instruction);
        LLVMSetOperand(repair->instruction, repair->operand, LLVMBuildFreeze(builder, operand, ""));
    }
}

static void readdress(LLVMValueRef load, const struct proof *proof, LLVMBuilderRef builder)
{
    LLVMValueRef pointer = proof->anchor;
    if (proof->offset_bytes != 0) {
        LLVMPositionBuilderBefore(builder, load);
        edit_locate_at(builder, load);
        pointer = edit_build_offset(builder, pointer, proof->offset_bytes);
    }
    LLVMSetOperand(load, 0, pointer);
}

void safety_secure(const struct speculation *speculation, const struct proof *proof,
                   LLVMBuilderRef builder)
{
    const struct ir_module *ir = &speculation->alias->ir;
    for (size_t index = 0; index < speculation->chain_count; index++) {
        strip(ir, speculation->chain[index]);
    }
    for (size_t index = 0; index < proof->repair_count; index++) {
        carry_out(ir, &proof->repairs[index], builder);
    }
    if (proof->anchor) {
        readdress(speculation->load, proof, builder);
    }
    LLVMSetAlignment(speculation->load, proof->alignment_bytes);
    safety_strip(speculation->alias, speculation->load);
}
