#include "ir/access.h"

static caif_mod_ref effect_of(LLVMValueRef value)
{
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMLoad:
        return CAIF_MOD_REF_READ;
    case LLVMStore:
        return CAIF_MOD_REF_WRITE;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return CAIF_MOD_REF_BOTH;
    default:
        return CAIF_MOD_REF_NONE;
    }
}

static LLVMTypeRef accessed_type(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction)) {
        return LLVMTypeOf(instruction);
    }
    return LLVMTypeOf(LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 0 : 1));
}

bool access_describe(const struct ir_module *ir, LLVMValueRef value, struct access *access)
{
    caif_mod_ref effect = effect_of(value);
    if (effect == CAIF_MOD_REF_NONE) {
        return false;
    }

    LLVMTypeRef type = accessed_type(value);
    *access = (struct access){
        .instruction = value,
        .pointer = LLVMGetOperand(value, access_pointer_index(value)),
        .type = type,
        .size_bytes =
            ir_has_fixed_size(type) ? LLVMStoreSizeOfType(ir->layout, type) : CAIF_SIZE_UNKNOWN,
        .effect = effect,
        .is_volatile = LLVMGetVolatile(value),
        .is_atomic =
            effect == CAIF_MOD_REF_BOTH || LLVMGetOrdering(value) != LLVMAtomicOrderingNotAtomic,
    };
    return true;
}
