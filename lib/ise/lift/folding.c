#include "ise/lift/folding.h"

#include <string.h>

#include "ir/walk.h"

enum {
    WORD_BITS = 32,
    REGISTER_BITS = 64,
    MOST_JOINED_CONDITIONS = 16, /* Keeps the work on a long chain linear. */
};

static bool has_bits(LLVMValueRef value, unsigned bits)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == bits;
}

/* NULL unless there is just one use, in the same block: instructions are selected by block. */
static LLVMValueRef only_neighbour(LLVMValueRef instruction)
{
    LLVMUseRef use = LLVMGetFirstUse(instruction);
    LLVMValueRef user = use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
    return user && LLVMGetInstructionParent(user) == LLVMGetInstructionParent(instruction) ? user
                                                                                           : NULL;
}

static bool is_second_operand_only(LLVMValueRef value, LLVMValueRef user)
{
    return LLVMGetOperand(user, 0) != value && LLVMGetOperand(user, 1) == value;
}

/* A shift reads only the low five or six bits of its amount. */
static bool masks_amount(LLVMValueRef mask, LLVMValueRef user)
{
    LLVMValueRef kept = LLVMIsAConstantInt(LLVMGetOperand(mask, 1));
    LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
    bool is_shift = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
    if (!kept || !is_shift || !is_second_operand_only(mask, user)) {
        return false;
    }
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(mask));
    return (bits == WORD_BITS || bits == REGISTER_BITS) &&
           LLVMConstIntGetZExtValue(kept) % bits == bits - 1;
}

static bool shifts_by_word(LLVMValueRef shift)
{
    LLVMValueRef amount = LLVMIsAConstantInt(LLVMGetOperand(shift, 1));
    return amount && has_bits(shift, REGISTER_BITS) &&
           LLVMConstIntGetZExtValue(amount) == WORD_BITS;
}

static bool calls_intrinsic(LLVMValueRef instruction, const char *prefix)
{
    if (!LLVMIsAIntrinsicInst(instruction)) {
        return false;
    }
    size_t length;
    const char *name = LLVMGetValueName2(LLVMGetCalledValue(instruction), &length);
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static bool folds_into(LLVMValueRef operation, LLVMValueRef user)
{
    switch (LLVMGetInstructionOpcode(operation)) {
    case LLVMAnd:
        return masks_amount(operation, user);
    case LLVMShl:
        return LLVMGetInstructionOpcode(user) == LLVMAShr && shifts_by_word(operation) &&
               shifts_by_word(user);
    case LLVMFNeg:
        return calls_intrinsic(user, "llvm.fmuladd.") || calls_intrinsic(user, "llvm.fma.") ||
               (calls_intrinsic(user, "llvm.copysign.") && is_second_operand_only(operation, user));
    default:
        return false;
    }
}

bool folds_into_users(LLVMValueRef operation)
{
    FOR_EACH_USE (use, operation) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMGetInstructionParent(user) != LLVMGetInstructionParent(operation) ||
            !folds_into(operation, user)) {
            return false;
        }
    }
    return LLVMGetFirstUse(operation) != NULL;
}

static bool is_zero_extended(LLVMValueRef value)
{
    return LLVMIsALoadInst(value) || LLVMIsAConstantInt(value);
}

bool clears_upper_bits(LLVMValueRef value)
{
    if (!LLVMIsABinaryOperator(value)) {
        return false;
    }
    bool is_left_clear = is_zero_extended(LLVMGetOperand(value, 0));
    bool is_right_clear = is_zero_extended(LLVMGetOperand(value, 1));
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMAnd:
        return is_left_clear || is_right_clear;
    case LLVMOr:
    case LLVMXor:
        return is_left_clear && is_right_clear;
    case LLVMLShr:
        return is_left_clear;
    default:
        return false;
    }
}

static bool may_contract(LLVMValueRef instruction)
{
    return (LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowContract) != 0;
}

bool absorbs_product(LLVMValueRef sum)
{
    for (unsigned side = 0; side < 2 && may_contract(sum); side++) {
        LLVMValueRef product = LLVMIsAInstruction(LLVMGetOperand(sum, side));
        if (product && LLVMGetInstructionOpcode(product) == LLVMFMul && may_contract(product) &&
            only_neighbour(product)) {
            return true;
        }
    }
    return false;
}

/* A selection with a constant is how IR writes `&&` and `||`. */
static bool joins_conditions(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    bool is_logical = opcode == LLVMSelect && (LLVMIsAConstantInt(LLVMGetOperand(instruction, 1)) ||
                                               LLVMIsAConstantInt(LLVMGetOperand(instruction, 2)));
    return has_bits(instruction, 1) && (opcode == LLVMAnd || opcode == LLVMOr || is_logical);
}

bool becomes_branches(LLVMValueRef instruction)
{
    for (unsigned count = 0; count < MOST_JOINED_CONDITIONS; count++) {
        instruction = joins_conditions(instruction) ? only_neighbour(instruction) : NULL;
        if (!instruction || LLVMIsABranchInst(instruction)) {
            return instruction != NULL;
        }
    }
    return false;
}
