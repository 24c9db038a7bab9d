/*
 * What an instruction costs on the base core. Whatever RV64GC folds into a neighbour is free, so
 * that no new instruction is credited with removing it.
 */
#include "ir/effects.h"
#include "ir/walk.h"
#include "ise/lift/folding.h"
#include "ise/lift/lifter.h"
#include "riscv/instruction.h"

enum {
    WORD_BITS = 32,
};

bool lift_is_marker(const struct ir_module *ir, LLVMValueRef instruction)
{
    switch (ir_intrinsic(ir, instruction)) {
    case INTRINSIC_ASSUME:
    case INTRINSIC_EXPECT:
    case INTRINSIC_EXPECT_WITH_PROBABILITY:
    case INTRINSIC_LIFETIME_END:
    case INTRINSIC_LIFETIME_START:
    case INTRINSIC_SCOPE_DECLARATION:
        return true;
    default:
        return LLVMIsADbgInfoIntrinsic(instruction) != NULL;
    }
}

bool lift_folds_offset(LLVMValueRef address, int64_t offset_bytes)
{
    FOR_EACH_USE (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        bool stores_there = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address;
        if (!stores_there && !LLVMIsALoadInst(user)) {
            return false;
        }
    }
    return riscv_fits_immediate(offset_bytes);
}

/* The back end repeats a comparison beside each branch, in whatever block. */
static bool only_decides_branches(const struct ir_module *ir, LLVMValueRef comparison)
{
    FOR_EACH_USE (use, comparison) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsABranchInst(user) && !becomes_branches(user) && !lift_is_marker(ir, user)) {
            return false;
        }
    }
    return true;
}

/* Loads extend, comparisons yield a whole register, and words are kept sign-extended. */
static bool is_free_extension(LLVMValueRef extension)
{
    LLVMValueRef source = LLVMGetOperand(extension, 0);
    bool is_signed = LLVMIsASExtInst(extension) != NULL;
    bool is_word = LLVMGetIntTypeWidth(LLVMTypeOf(source)) == WORD_BITS;
    return LLVMIsALoadInst(source) ||
           (!is_signed && (LLVMIsACmpInst(source) || clears_upper_bits(source))) ||
           (is_word && (is_signed || LLVMGetNNeg(extension)));
}

/* Such a product is a shift and an addition. */
static bool has_factor_beside_power(LLVMValueRef product)
{
    for (unsigned side = 0; side < 2; side++) {
        LLVMValueRef factor = LLVMIsAConstantInt(LLVMGetOperand(product, side));
        uint64_t size = factor ? magnitude(LLVMConstIntGetSExtValue(factor)) : 0;
        if (factor &&
            (is_power_of_two(size - 1) || is_power_of_two(size) || is_power_of_two(size + 1))) {
            return true;
        }
    }
    return false;
}

static uint32_t cycles_beyond_product(const struct component *of)
{
    uint32_t fused_cycles = of[COMPONENT_FLOAT_FMA].software_cycles;
    return fused_cycles - min_u64(fused_cycles, of[COMPONENT_FLOAT_MULTIPLY].software_cycles);
}

static uint32_t operation_cycles(const struct lifter *lifter, LLVMValueRef instruction,
                                 const struct operation *operation)
{
    const struct component *of = lifter->components->of;
    uint32_t cycles = operation_cost(operation, lifter->components).software_cycles;
    uint32_t add_cycles = of[COMPONENT_ADD].software_cycles;
    uint32_t shift_cycles = of[COMPONENT_SHIFT_CONSTANT].software_cycles;

    if (folds_into_users(instruction)) {
        return 0;
    }
    if (becomes_branches(instruction)) {
        return of[COMPONENT_BRANCH].software_cycles;
    }

    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMFAdd:
    case LLVMFSub:
        return absorbs_product(instruction) ? min_u64(cycles, cycles_beyond_product(of)) : cycles;
    case LLVMICmp:
        return only_decides_branches(lifter->ir, instruction) ? 0 : cycles;
    case LLVMZExt:
    case LLVMSExt:
        return is_free_extension(instruction) ? 0 : cycles;
    case LLVMMul:
        return has_factor_beside_power(instruction) ? min_u64(cycles, shift_cycles + add_cycles)
                                                    : cycles;
    case LLVMSDiv:
        /* It needs no rounding. */
        return LLVMGetExact(instruction) && operation->parts[COMPONENT_ADD]
                   ? cycles - shift_cycles - add_cycles
                   : cycles;
    case LLVMGetElementPtr:
        return operation->offset_bytes && lift_folds_offset(instruction, operation->offset_bytes)
                   ? cycles - add_cycles
                   : cycles;
    default:
        return cycles;
    }
}

/* Laying out the blocks removes most jumps: these are the ones that it surely does. */
static bool is_free_jump(LLVMValueRef branch)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(branch);
    LLVMValueRef previous = LLVMGetPreviousInstruction(branch);
    return !LLVMIsConditional(branch) &&
           (LLVMGetSuccessor(branch, 0) == LLVMGetNextBasicBlock(block) || !previous ||
            LLVMIsAPHINode(previous));
}

static uint32_t fixed_cycles(const struct lifter *lifter, LLVMValueRef instruction)
{
    const struct component *of = lifter->components->of;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        return of[COMPONENT_LOAD].software_cycles;
    case LLVMStore:
        return of[COMPONENT_STORE].software_cycles;
    case LLVMBr:
        return is_free_jump(instruction) ? 0 : of[COMPONENT_BRANCH].software_cycles;
    case LLVMSwitch:
    case LLVMIndirectBr:
    case LLVMRet:
        return of[COMPONENT_BRANCH].software_cycles;
    case LLVMAlloca:
        return LLVMIsAConstantInt(LLVMGetOperand(instruction, 0))
                   ? 0
                   : of[COMPONENT_OTHER].software_cycles;
    case LLVMExtractValue:
    case LLVMInsertValue:
    case LLVMLandingPad:
    case LLVMUnreachable:
        return 0;
    default:
        return of[effects_is_call(instruction) ? COMPONENT_CALL : COMPONENT_OTHER].software_cycles;
    }
}

uint32_t lift_cycles(const struct lifter *lifter, LLVMValueRef instruction,
                     const struct operation *operation)
{
    if (lift_is_marker(lifter->ir, instruction)) {
        return 0;
    }
    return operation ? operation_cycles(lifter, instruction, operation)
                     : fixed_cycles(lifter, instruction);
}
