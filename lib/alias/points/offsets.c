/*
 * An index is bounded only by its own arithmetic, never by the length of the array that it indexes:
 * LLVM lets it run on into the next field, and programs do. Nor is `nuw` believed: clang puts it on
 * every unsigned index, and programs reach backwards with `p[-length]` all the same.
 */
#include "alias/points/offsets.h"

#include "ir/gep.h"

enum {
    STEPS_FOLLOWED = 8,
    LONGEST_SHIFT_BITS = 16, /* A longer shift counts as this one, whose stride divides its own. */
    NARROWEST_POINTER_BYTES = 4, /* Arithmetic on a narrower one may wrap within SPAN_FAR. */
};

static bool read_constant(LLVMValueRef value, int64_t *number)
{
    bool is_known = is_word_constant(value);
    *number = is_known ? LLVMConstIntGetSExtValue(value) : 0;
    return is_known;
}

static struct span up_to(int64_t highest)
{
    return span_between(0, highest, 1, 0);
}

/* The values of a binary operation whose second operand is a constant above zero. */
static struct span values_of_operation(LLVMOpcode opcode, int64_t constant)
{
    switch (opcode) {
    case LLVMAnd:
        return up_to(constant);
    case LLVMURem:
        return up_to(constant - 1);
    case LLVMShl:
        return span_between(-SPAN_FAR, SPAN_FAR,
                            INT64_C(1) << min_u64(constant, LONGEST_SHIFT_BITS), 0);
    default:
        return SPAN_WHOLE;
    }
}

static struct span values_without_extension(LLVMValueRef integer)
{
    int64_t constant;
    if (read_constant(integer, &constant)) {
        return span_at(constant);
    }
    if (LLVMIsABinaryOperator(integer) && read_constant(LLVMGetOperand(integer, 1), &constant) &&
        constant > 0) {
        return values_of_operation(LLVMGetInstructionOpcode(integer), constant);
    }
    return SPAN_WHOLE;
}

/* The values of an index, read as a signed number. */
static struct span values_of_index(LLVMValueRef index)
{
    if (!LLVMIsAZExtInst(index)) {
        return values_without_extension(index);
    }

    LLVMValueRef narrow = LLVMGetOperand(index, 0);
    struct span values = values_without_extension(narrow);
    unsigned width_bits = LLVMGetIntTypeWidth(LLVMTypeOf(narrow));
    return values.low >= 0 ? values : up_to((INT64_C(1) << min_u64(width_bits, 32)) - 1);
}

static struct span offsets_of_index(const struct ir_module *ir, LLVMValueRef step,
                                    LLVMValueRef index, LLVMTypeRef element)
{
    uint64_t scale = ir_has_fixed_size(element) ? LLVMABISizeOfType(ir->layout, element) : SPAN_FAR;
    if (scale >= SPAN_FAR) {
        return LLVMIsNull(index) ? span_at(0) : SPAN_WHOLE;
    }

    struct span offsets = span_scale(values_of_index(index), (int64_t)scale);
    if (span_is_bounded(offsets) || (LLVMGEPGetNoWrapFlags(step) & LLVMGEPFlagNUSW)) {
        return offsets;
    }

    /* Only a stride that is a power of two survives wrapping. */
    return span_between(-SPAN_FAR, SPAN_FAR, offsets.stride & -offsets.stride, offsets.phase);
}

struct span offsets_of_step(const struct ir_module *ir, LLVMValueRef step)
{
    if (ir->has_narrow_indices || LLVMPointerSize(ir->layout) < NARROWEST_POINTER_BYTES) {
        return SPAN_WHOLE;
    }

    struct span sum = span_at(0);
    for (struct gep_index index = {0}; gep_next_index(ir, step, &index);) {
        if (index.kind == GEP_ELEMENTS) {
            sum = span_add(sum, offsets_of_index(ir, step, index.value, index.type));
        } else if (index.kind == GEP_FIELD) {
            sum = span_add(sum, span_at((int64_t)index.field_offset_bytes));
        } else {
            return SPAN_WHOLE;
        }
    }
    return sum;
}

struct displacement offsets_from_base(const struct ir_module *ir, LLVMValueRef pointer)
{
    struct displacement found = {pointer, span_at(0)};
    for (int count = 0; count < STEPS_FOLLOWED && ir_opcode(found.base) == LLVMGetElementPtr;
         count++) {
        found.offsets = span_add(found.offsets, offsets_of_step(ir, found.base));
        found.base = LLVMGetOperand(found.base, 0);
    }
    return found;
}
