#include "ise/lift/form.h"

#include <string.h>

static const struct form opcode_forms[] = {
    [LLVMAdd] = {"add", COMPONENT_ADD, true},
    [LLVMSub] = {"sub", COMPONENT_ADD, false},
    [LLVMMul] = {"mul", COMPONENT_MULTIPLY, true},
    [LLVMUDiv] = {"udiv", COMPONENT_DIVIDE, false},
    [LLVMSDiv] = {"sdiv", COMPONENT_DIVIDE, false},
    [LLVMURem] = {"urem", COMPONENT_DIVIDE, false},
    [LLVMSRem] = {"srem", COMPONENT_DIVIDE, false},
    [LLVMShl] = {"shl", COMPONENT_SHIFT, false},
    [LLVMLShr] = {"lshr", COMPONENT_SHIFT, false},
    [LLVMAShr] = {"ashr", COMPONENT_SHIFT, false},
    [LLVMAnd] = {"and", COMPONENT_LOGIC, true},
    [LLVMOr] = {"or", COMPONENT_LOGIC, true},
    [LLVMXor] = {"xor", COMPONENT_LOGIC, true},
    [LLVMICmp] = {"icmp", COMPONENT_COMPARE, false},
    [LLVMSelect] = {"select", COMPONENT_SELECT, false},
    [LLVMGetElementPtr] = {"getelementptr", COMPONENT_ADD, false},
    [LLVMZExt] = {"zext", COMPONENT_EXTEND, false},
    [LLVMSExt] = {"sext", COMPONENT_EXTEND, false},
    [LLVMTrunc] = {"trunc", COMPONENT_TRUNCATE, false},
    [LLVMFreeze] = {"freeze", COMPONENT_TRUNCATE, false},
    [LLVMPtrToInt] = {"ptrtoint", COMPONENT_TRUNCATE, false},
    [LLVMIntToPtr] = {"inttoptr", COMPONENT_TRUNCATE, false},
    [LLVMBitCast] = {"bitcast", COMPONENT_TRUNCATE, false},
    [LLVMFNeg] = {"fneg", COMPONENT_FLOAT_SIGN, false},
    [LLVMFAdd] = {"fadd", COMPONENT_FLOAT_ADD, true},
    [LLVMFSub] = {"fsub", COMPONENT_FLOAT_ADD, false},
    [LLVMFMul] = {"fmul", COMPONENT_FLOAT_MULTIPLY, true},
    [LLVMFDiv] = {"fdiv", COMPONENT_FLOAT_DIVIDE, false},
    [LLVMFCmp] = {"fcmp", COMPONENT_FLOAT_COMPARE, false},
    [LLVMFPToUI] = {"fptoui", COMPONENT_FLOAT_CONVERT, false},
    [LLVMFPToSI] = {"fptosi", COMPONENT_FLOAT_CONVERT, false},
    [LLVMUIToFP] = {"uitofp", COMPONENT_FLOAT_CONVERT, false},
    [LLVMSIToFP] = {"sitofp", COMPONENT_FLOAT_CONVERT, false},
    [LLVMFPTrunc] = {"fptrunc", COMPONENT_FLOAT_CONVERT, false},
    [LLVMFPExt] = {"fpext", COMPONENT_FLOAT_CONVERT, false},
};

static const struct form intrinsic_forms[] = {
    {"smin", COMPONENT_MIN_MAX, true},         {"smax", COMPONENT_MIN_MAX, true},
    {"umin", COMPONENT_MIN_MAX, true},         {"umax", COMPONENT_MIN_MAX, true},
    {"abs", COMPONENT_MIN_MAX, false},         {"fshl", COMPONENT_SHIFT, false},
    {"fshr", COMPONENT_SHIFT, false},          {"ctlz", COMPONENT_COUNT_BITS, false},
    {"cttz", COMPONENT_COUNT_BITS, false},     {"ctpop", COMPONENT_COUNT_BITS, false},
    {"bswap", COMPONENT_REVERSE, false},       {"bitreverse", COMPONENT_REVERSE, false},
    {"sadd.sat", COMPONENT_ADD, true},         {"uadd.sat", COMPONENT_ADD, true},
    {"ssub.sat", COMPONENT_ADD, false},        {"usub.sat", COMPONENT_ADD, false},
    {"fabs", COMPONENT_FLOAT_SIGN, false},     {"copysign", COMPONENT_FLOAT_SIGN, false},
    {"minnum", COMPONENT_FLOAT_COMPARE, true}, {"maxnum", COMPONENT_FLOAT_COMPARE, true},
    {"fmuladd", COMPONENT_FLOAT_FMA, true},    {"fma", COMPONENT_FLOAT_FMA, true},
    {"sqrt", COMPONENT_FLOAT_SQRT, false},
};

static const struct form *intrinsic_form(LLVMValueRef call)
{
    if (!LLVMIsAIntrinsicInst(call) || LLVMGetNumOperandBundles(call) > 0 ||
        LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail) {
        return NULL;
    }

    /* The name is "llvm.", the form's, a point and one type. */
    size_t length;
    const char *name = LLVMGetValueName2(LLVMGetCalledValue(call), &length) + strlen("llvm.");
    const char *type = strrchr(name, '.');
    for (size_t index = 0; type && index < COUNT_OF(intrinsic_forms); index++) {
        const char *known = intrinsic_forms[index].name;
        if (strlen(known) == (size_t)(type - name) && strncmp(name, known, strlen(known)) == 0) {
            return &intrinsic_forms[index];
        }
    }
    return NULL;
}

const struct form *form_of(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMCall) {
        return intrinsic_form(instruction);
    }
    bool is_listed = opcode < COUNT_OF(opcode_forms) && opcode_forms[opcode].name;
    return is_listed ? &opcode_forms[opcode] : NULL;
}

bool type_fits_register(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) <= 64
                                       : kind == LLVMPointerTypeKind || ir_is_float_or_double(type);
}

bool is_integer_division(LLVMValueRef instruction)
{
    const struct form *form = form_of(instruction);
    return form && form->kind == COMPONENT_DIVIDE;
}

unsigned form_argument_count(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction)
                                        : (unsigned)LLVMGetNumOperands(instruction);
}

bool form_works_on_registers(LLVMValueRef instruction)
{
    bool fits = type_fits_register(LLVMTypeOf(instruction));
    for (unsigned index = 0; fits && index < form_argument_count(instruction); index++) {
        fits = type_fits_register(LLVMTypeOf(LLVMGetOperand(instruction, index)));
    }
    return fits;
}
