#include "ise/lift/operation.h"

#include <inttypes.h>
#include <string.h>

#include "ir/gep.h"
#include "support/writer.h"

static bool is_constant_power(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && is_power_of_two(LLVMConstIntGetZExtValue(value));
}

bool operation_absorbs(LLVMValueRef instruction, unsigned index)
{
    unsigned count = form_argument_count(instruction);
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
    if (!ir_has_fixed_size(LLVMGetGEPSourceElementType(address))) {
        return false;
    }

    uint64_t offset_bytes = 0;
    for (struct gep_index index = {0}; gep_next_index(ir, address, &index);) {
        if (index.kind == GEP_OPAQUE) {
            return false;
        }

        uint64_t stride = ir_size_bytes(ir, index.type);
        if (index.kind == GEP_FIELD) {
            offset_bytes += index.field_offset_bytes;
        } else if (LLVMIsAConstantInt(index.value)) {
            offset_bytes += (uint64_t)LLVMConstIntGetSExtValue(index.value) * stride;
        } else if (operation->parts[COMPONENT_ADD] + 1 < MOST_OPERANDS) {
            add_scaled_index(operation, text, stride);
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

bool operation_describe(const struct ir_module *ir, LLVMValueRef instruction,
                        struct operation *operation)
{
    const struct form *form = form_of(instruction);
    if (!form || !form_works_on_registers(instruction)) {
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
    for (unsigned index = 0; index < form_argument_count(instruction); index++) {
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
