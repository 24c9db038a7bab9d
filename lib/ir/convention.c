#include "ir/convention.h"

#include "ir/effects.h"
#include "ir/target.h"

enum {
    ARGUMENT_REGISTERS = 6, /* Those of the E extension, which has the fewest. */
    RESULT_REGISTERS = 2,
    TOO_MANY_REGISTERS = 64,
};

static uint64_t struct_registers(const struct ir_module *ir, LLVMTypeRef type)
{
    uint64_t count = 0;
    for (unsigned index = 0; index < LLVMCountStructElementTypes(type); index++) {
        count += convention_registers(ir, LLVMStructGetTypeAtIndex(type, index));
    }
    return count;
}

uint64_t convention_registers(const struct ir_module *ir, LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMLabelTypeKind:
    case LLVMMetadataTypeKind:
    case LLVMVoidTypeKind:
        return 0;
    case LLVMDoubleTypeKind:
    case LLVMFloatTypeKind:
    case LLVMIntegerTypeKind:
    case LLVMPointerTypeKind:
        return 1 + (LLVMStoreSizeOfType(ir->layout, type) - 1) / LLVMPointerSize(ir->layout);
    case LLVMArrayTypeKind:
        return min_u64(LLVMGetArrayLength2(type), TOO_MANY_REGISTERS) *
               min_u64(convention_registers(ir, LLVMGetElementType(type)), TOO_MANY_REGISTERS);
    case LLVMStructTypeKind:
        return struct_registers(ir, type);
    default:
        return TOO_MANY_REGISTERS;
    }
}

/* The optimiser gives most static functions `fastcc`, which overflows into the temporaries. */
static bool is_standard(const struct ir_module *ir, unsigned convention, LLVMTypeRef signature)
{
    if (convention != LLVMFastCallConv) {
        return convention == LLVMCCallConv;
    }

    LLVMTypeRef parameters[ARGUMENT_REGISTERS];
    unsigned parameter_count = LLVMCountParamTypes(signature);
    if (parameter_count > COUNT_OF(parameters) || LLVMIsFunctionVarArg(signature)) {
        return false;
    }

    LLVMGetParamTypes(signature, parameters);
    uint64_t registers = 0;
    for (unsigned index = 0; index < parameter_count; index++) {
        registers += convention_registers(ir, parameters[index]);
    }
    return registers <= ARGUMENT_REGISTERS &&
           convention_registers(ir, LLVMGetReturnType(signature)) <= RESULT_REGISTERS;
}

bool convention_of_function_is_standard(const struct ir_module *ir, LLVMValueRef function)
{
    /* With `minsize`, the back end outlines code, and any register may be live across that call. */
    static const char *const peculiar[] = {"interrupt", "minsize", "naked", "zero-call-used-regs",
                                           NULL};

    for (unsigned index = 1; index <= LLVMCountParams(function); index++) {
        if (LLVMGetEnumAttributeAtIndex(function, index, ir->attribute_kinds[ATTRIBUTE_NEST])) {
            return false;
        }
    }

    /* Zicfilp passes the label of a landing pad in t2. */
    return !function_has_any(function, peculiar) &&
           !target_mentions_feature(function, "+reserve-") &&
           !target_mentions_feature(function, "+experimental-zicfilp") &&
           !target_mentions_feature(function, "+zicfilp") &&
           is_standard(ir, LLVMGetFunctionCallConv(function), LLVMGlobalGetValueType(function));
}

bool convention_of_call_is_standard(const struct ir_module *ir, LLVMValueRef call)
{
    for (unsigned argument = 0; argument < LLVMGetNumArgOperands(call); argument++) {
        if (call_argument_has(ir, call, argument, ATTRIBUTE_NEST)) {
            return false;
        }
    }
    return LLVMGetNumOperandBundles(call) == 0 &&
           is_standard(ir, LLVMGetInstructionCallConv(call), LLVMGetCalledFunctionType(call));
}
