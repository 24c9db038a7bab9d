/* Which functions, loads and computations may take part in a speculation at all. */
#include "ir/effects.h"
#include "ir/target.h"
#include "speculate/safety/safety.h"

caif_reason safety_function_refusal(const struct ir_module *ir, LLVMValueRef function)
{
    static const char *const watched[] = {
        "sanitize_alloc_token",
        "sanitize_realtime",
        "sanitize_realtime_blocking",
        "speculative_load_hardening",
        NULL,
    };
    /* Until it is split, a coroutine's stack slots and threads are not what they seem. */
    static const char *const unfinished[] = {"presplitcoroutine", NULL};

    if (target_describe(ir, function).is_sanitized || function_has_any(function, watched)) {
        return CAIF_REASON_SANITIZED;
    }
    return function_has_any(function, unfinished) ? CAIF_REASON_BARRIER : CAIF_REASON_NONE;
}

caif_reason safety_load_refusal(const struct ir_module *ir, LLVMValueRef load)
{
    struct access access;
    if (!LLVMIsALoadInst(load) || !access_describe(ir, load, &access)) {
        return CAIF_REASON_IMMOVABLE;
    }
    if (!access_is_plain(&access)) {
        return access.is_volatile ? CAIF_REASON_VOLATILE : CAIF_REASON_ATOMIC;
    }
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(access.pointer)) != 0) {
        return CAIF_REASON_ADDRESS_SPACE;
    }
    bool has_size = access.size_bytes != 0 && access.size_bytes != CAIF_SIZE_UNKNOWN;
    return has_size ? CAIF_REASON_NONE : CAIF_REASON_TYPE;
}

/* Division by zero is undefined, and so is that of the least number by -1. */
static bool has_safe_divisor(LLVMValueRef division)
{
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    return LLVMIsAConstantInt(divisor) && !LLVMIsNull(divisor) &&
           divisor != LLVMConstAllOnes(LLVMTypeOf(divisor));
}

/* The address of a thread's variable may take a call of the run time, which may allocate. */
static bool is_safe_call(const struct ir_module *ir, LLVMValueRef call)
{
    return LLVMIsAIntrinsicInst(call) && LLVMGetIntrinsicID(LLVMGetCalledValue(call)) != 0 &&
           call_has(ir, call, ATTRIBUTE_SPECULATABLE) && LLVMGetNumOperandBundles(call) == 0 &&
           ir_intrinsic(ir, call) != INTRINSIC_THREAD_LOCAL_ADDRESS;
}

/* LLVM's C API can add fast-math flags, but not take them off. */
static bool can_be_stripped(LLVMValueRef instruction)
{
    if (LLVMCanValueUseFastMathFlags(instruction)) {
        return LLVMGetFastMathFlags(instruction) == LLVMFastMathNone;
    }
    return !LLVMIsAICmpInst(instruction) || version_can_clear_same_sign();
}

bool safety_may_compute(const struct ir_module *ir, LLVMValueRef instruction)
{
    if (!effects_is_computation(ir, instruction) || !can_be_stripped(instruction)) {
        return false;
    }

    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMSDiv:
    case LLVMSRem:
    case LLVMUDiv:
    case LLVMURem:
        return has_safe_divisor(instruction);
    case LLVMCall:
        return is_safe_call(ir, instruction);
    default:
        return true;
    }
}
