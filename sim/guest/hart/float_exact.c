/* Every floating-point instruction that rounds, in every mode and for every operand. */
#include "guest/hart/real.h"
#include "guest/hart/step.h"

#define EITHER_FORMAT(name) RISCV_OP_##name##_S : case RISCV_OP_##name##_D

/* A conversion names its integer type in the rs2 field. */
enum integer_type {
    TYPE_W,
    TYPE_WU,
    TYPE_L,
    TYPE_LU,
};

static enum integer_type integer_type(const struct step *step)
{
    return (enum integer_type)riscv_bits(step->record.instruction.encoding, 21, 20);
}

static struct real from_integer(enum integer_type type, uint64_t value)
{
    switch (type) {
    case TYPE_W:
        return real_from_integer(sign_extend_word(value), true);
    case TYPE_WU:
        return real_from_integer((uint32_t)value, false);
    default:
        return real_from_integer(value, type == TYPE_L);
    }
}

static uint64_t to_integer(struct real_context *context, enum integer_type type, struct real value)
{
    switch (type) {
    case TYPE_W:
        return real_to_integer(context, value, INT32_MIN, INT32_MAX);
    case TYPE_WU:
        return sign_extend_word(real_to_integer(context, value, 0, UINT32_MAX));
    case TYPE_L:
        return real_to_integer(context, value, INT64_MIN, INT64_MAX);
    default:
        return real_to_integer(context, value, 0, UINT64_MAX);
    }
}

static struct real operand(struct real_context *context, enum float_format format,
                           uint64_t contents)
{
    return real_unpack(context, format, unbox(format, contents));
}

static struct real multiply_add(struct real_context *context, enum riscv_opcode opcode,
                                struct real product, struct real addend)
{
    switch (opcode) {
    case EITHER_FORMAT(FMADD):
        return real_add(context, product, addend);
    case EITHER_FORMAT(FMSUB):
        return real_add(context, product, real_negate(addend));
    case EITHER_FORMAT(FNMSUB):
        return real_add(context, real_negate(product), addend);
    default:
        return real_add(context, real_negate(product), real_negate(addend));
    }
}

/* An absent source is x0, which unpacks without raising a flag. */
static struct real calculate(struct real_context *context, enum float_format format,
                             const struct hart *hart, const struct step *step)
{
    enum riscv_opcode opcode = step->record.instruction.opcode;
    struct real a = operand(context, format, source1(hart, step));
    struct real b = operand(context, format, source2(hart, step));

    switch (opcode) {
    case EITHER_FORMAT(FADD):
        return real_add(context, a, b);
    case EITHER_FORMAT(FSUB):
        return real_add(context, a, real_negate(b));
    case EITHER_FORMAT(FMUL):
        return real_multiply(context, a, b);
    case EITHER_FORMAT(FDIV):
        return real_divide(context, a, b);
    case EITHER_FORMAT(FSQRT):
        return real_square_root(context, a);
    default:
        return multiply_add(context, opcode, real_multiply(context, a, b),
                            operand(context, format, source3(hart, step)));
    }
}

static uint64_t evaluate(struct real_context *context, const struct hart *hart,
                         const struct step *step)
{
    const struct riscv_instruction *instruction = &step->record.instruction;
    enum float_format format = (enum float_format)riscv_bits(instruction->encoding, 25, 25);
    uint64_t first = source1(hart, step);

    struct real result;
    if (instruction->unit != RISCV_UNIT_FLOAT_CONVERT) {
        result = calculate(context, format, hart, step);
    } else if (riscv_opcodes[instruction->opcode].format == RISCV_FORMAT_TO_INTEGER) {
        return to_integer(context, integer_type(step), operand(context, format, first));
    } else if (riscv_opcodes[instruction->opcode].format == RISCV_FORMAT_TO_FLOAT) {
        result = from_integer(integer_type(step), first);
    } else {
        result = operand(context, format == FORMAT_S ? FORMAT_D : FORMAT_S, first);
    }
    return box(format, real_round(context, format, result));
}

/* False if the instruction asks for frm, and frm holds a reserved value. */
static SLOW_PATH bool perform(struct hart *hart, const struct step *step)
{
    enum riscv_rounding rounding = riscv_rounding_field(step->record.instruction.encoding);
    struct real_context context = {rounding == RISCV_ROUND_DYNAMIC ? hart->frm : rounding, 0};
    if (context.rounding > RISCV_ROUND_NEAREST_AWAY) {
        return false;
    }

    set_destination(hart, step, evaluate(&context, hart, step));
    hart->fflags |= context.flags;
    return true;
}

HANDLER(execute_float_exactly)
{
    return perform(hart, step) ? retire(hart, step, record)
                               : raise_illegal_instruction(hart, step, record);
}
