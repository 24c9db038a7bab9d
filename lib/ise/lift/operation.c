#include "ise/lift/operation.h"

#include <inttypes.h>
#include <string.h>

#include "support/writer.h"

struct form {
    const char *name;
    enum component_kind kind;
    bool is_commutative;
};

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

static const struct form *form_of(LLVMValueRef instruction)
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

static unsigned count_arguments(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction)
                                        : (unsigned)LLVMGetNumOperands(instruction);
}

static bool is_constant_power(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && is_power_of_two(LLVMConstIntGetZExtValue(value));
}

bool operation_absorbs(LLVMValueRef instruction, unsigned index)
{
    unsigned count = count_arguments(instruction);
    if (index >= count) {
        return true;
    }
    LLVMValueRef operand = LLVMGetOperand(instruction, index);
    if (!LLVMIsAConstantInt(operand)) {
        return false;
    }
    if (LLVMIsAGetElementPtrInst(instruction)) {
        return true;
    }

    const struct form *form = form_of(instruction);
    if (form->kind == COMPONENT_MULTIPLY) {
        return is_constant_power(operand) &&
               (index == 1 || !is_constant_power(LLVMGetOperand(instruction, 1)));
    }
    bool ends_in_flag = form->kind == COMPONENT_COUNT_BITS || strcmp(form->name, "abs") == 0;
    bool ends_in_amount = form->kind == COMPONENT_SHIFT || form->kind == COMPONENT_DIVIDE;
    return index > 0 && index == count - 1 && (ends_in_flag || ends_in_amount);
}

static void add_scaled_index(struct operation *operation, struct writer *text, uint64_t stride)
{
    put(text, " *%" PRIu64, stride);
    operation->parts[COMPONENT_ADD]++;
    if (stride > 1) {
        operation->parts[is_power_of_two(stride) ? COMPONENT_SHIFT_CONSTANT : COMPONENT_MULTIPLY]++;
    }
}

/* Only strides and the offset matter, so arrays of different types share a label. */
static bool describe_address(const struct ir_module *ir, LLVMValueRef address,
                             struct operation *operation, struct writer *text)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    if (!ir_has_fixed_size(type)) {
        return false;
    }

    uint64_t offset_bytes = 0;
    for (unsigned position = 1; position < count_arguments(address); position++) {
        LLVMValueRef index = LLVMGetOperand(address, position);
        if (position > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
            offset_bytes += LLVMOffsetOfElement(ir->layout, type, field);
            type = LLVMStructGetTypeAtIndex(type, field);
            continue;
        }
        if (position > 1 && LLVMGetTypeKind(type) != LLVMArrayTypeKind) {
            return false;
        }

        type = position > 1 ? LLVMGetElementType(type) : type;
        if (LLVMIsAConstantInt(index)) {
            offset_bytes += (uint64_t)LLVMConstIntGetSExtValue(index) * ir_size_bytes(ir, type);
        } else if (operation->parts[COMPONENT_ADD] + 1 < MOST_OPERANDS) {
            add_scaled_index(operation, text, ir_size_bytes(ir, type));
        } else {
            return false;
        }
    }

    operation->offset_bytes = (int64_t)offset_bytes;
    if (offset_bytes != 0) {
        put(text, " %+" PRId64, operation->offset_bytes);
        operation->parts[COMPONENT_ADD]++;
    }
    return true;
}

/* The shortest sequences that compilers make of a division by a constant. */
static void expand_division(LLVMValueRef division, uint8_t *parts)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(division);
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    bool is_remainder = opcode == LLVMURem || opcode == LLVMSRem;
    bool is_power = is_power_of_two(is_signed ? magnitude(LLVMConstIntGetSExtValue(divisor))
                                              : LLVMConstIntGetZExtValue(divisor));

    /* A signed quotient is rounded towards zero with its sign bit. */
    parts[COMPONENT_SHIFT_CONSTANT] = is_signed;
    parts[COMPONENT_ADD] = is_signed;
    if (is_power) {
        parts[is_remainder ? COMPONENT_LOGIC : COMPONENT_SHIFT_CONSTANT]++;
        parts[COMPONENT_ADD] += is_signed && is_remainder;
    } else {
        parts[COMPONENT_SHIFT_CONSTANT]++;
        parts[COMPONENT_MULTIPLY] = 1 + is_remainder;
        parts[COMPONENT_ADD] += is_remainder;
    }
}

static void describe_constant(LLVMValueRef instruction, enum component_kind kind,
                              LLVMValueRef constant, struct operation *operation,
                              struct writer *text)
{
    if (kind == COMPONENT_MIN_MAX || kind == COMPONENT_COUNT_BITS) {
        put(text, "%s", LLVMIsNull(constant) ? "" : " partial");
        return;
    }

    put(text, " by %lld", LLVMConstIntGetSExtValue(constant));
    operation->is_commutative = false;
    operation->parts[kind] = 0;
    if (kind == COMPONENT_DIVIDE) {
        expand_division(instruction, operation->parts);
    } else {
        operation->parts[COMPONENT_SHIFT_CONSTANT] = 1;
    }
}

static void describe_predicate(LLVMValueRef instruction, struct operation *operation,
                               struct writer *text)
{
    static const char *const integer_names[] = {"eq",  "ne",  "ugt", "uge", "ult",
                                                "ule", "sgt", "sge", "slt", "sle"};
    static const char *const float_names[] = {"false", "oeq", "ogt", "oge", "olt", "ole",
                                              "one",   "ord", "uno", "ueq", "ugt", "uge",
                                              "ult",   "ule", "une", "true"};

    if (LLVMIsAICmpInst(instruction)) {
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(instruction);
        put(text, " %s", integer_names[predicate - LLVMIntEQ]);
        operation->is_commutative = predicate == LLVMIntEQ || predicate == LLVMIntNE;
    } else if (LLVMIsAFCmpInst(instruction)) {
        /* A predicate has one bit for each outcome that makes it true. */
        LLVMRealPredicate predicate = LLVMGetFCmpPredicate(instruction);
        put(text, " %s", float_names[predicate]);
        operation->is_commutative = !(predicate & LLVMRealOGT) == !(predicate & LLVMRealOLT);
    }
}

static void describe_fast_math(LLVMValueRef instruction, struct writer *text)
{
    static const char *const names[] = {"reassoc", "nnan",     "ninf", "nsz",
                                        "arcp",    "contract", "afn"};

    LLVMFastMathFlags flags =
        LLVMCanValueUseFastMathFlags(instruction) ? LLVMGetFastMathFlags(instruction) : 0;
    if (flags == LLVMFastMathAll) {
        put(text, " fast");
        return;
    }
    for (size_t bit = 0; bit < COUNT_OF(names); bit++) {
        if (flags >> bit & 1) {
            put(text, " %s", names[bit]);
        }
    }
}

static bool works_on_registers(LLVMValueRef instruction)
{
    bool fits = type_fits_register(LLVMTypeOf(instruction));
    for (unsigned index = 0; fits && index < count_arguments(instruction); index++) {
        fits = type_fits_register(LLVMTypeOf(LLVMGetOperand(instruction, index)));
    }
    return fits;
}

bool operation_describe(const struct ir_module *ir, LLVMValueRef instruction,
                        struct operation *operation)
{
    const struct form *form = form_of(instruction);
    if (!form || !works_on_registers(instruction)) {
        return false;
    }

    *operation = (struct operation){.is_commutative = form->is_commutative};
    struct writer text = {operation->text, sizeof operation->text, 0};
    put(&text, "%s", form->name);
    if (LLVMIsAGetElementPtrInst(instruction)) {
        return describe_address(ir, instruction, operation, &text);
    }

    operation->parts[form->kind] = 1;
    bool saturates = LLVMIsACallInst(instruction) && form->kind == COMPONENT_ADD;
    operation->parts[COMPONENT_MIN_MAX] += saturates;
    for (unsigned index = 0; index < count_arguments(instruction); index++) {
        if (operation_absorbs(instruction, index)) {
            describe_constant(instruction, form->kind, LLVMGetOperand(instruction, index),
                              operation, &text);
        }
    }
    describe_predicate(instruction, operation, &text);
    describe_fast_math(instruction, &text);
    return true;
}

struct component operation_cost(const struct operation *operation,
                                const struct component_table *components)
{
    struct component sum = {0};
    for (size_t kind = 0; kind < COMPONENT_COUNT; kind++) {
        const struct component *part = &components->of[kind];
        sum.software_cycles += operation->parts[kind] * part->software_cycles;
        sum.delay_millicycles += operation->parts[kind] * part->delay_millicycles;
        sum.area_milliadders += operation->parts[kind] * part->area_milliadders;
    }
    return sum;
}
