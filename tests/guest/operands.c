#include "guest/operands.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const enum riscv_opcode beyond_qemu[] = {RISCV_OP_CZERO_EQZ, RISCV_OP_CZERO_NEZ, RISCV_OP_CTZW};

bool is_comparable(enum riscv_opcode opcode)
{
    for (size_t index = 0; index < COUNT_OF(beyond_qemu); index++) {
        if (opcode == beyond_qemu[index]) {
            return false;
        }
    }
    return opcode != RISCV_OP_ECALL && opcode != RISCV_OP_EBREAK;
}

bool has_operand(enum riscv_opcode opcode, enum riscv_operand wanted)
{
    const enum riscv_operand *operand = riscv_operands(opcode);
    while (*operand != RISCV_OPERAND_END && *operand != wanted) {
        operand++;
    }
    return *operand == wanted;
}

/* Half of the time 0; otherwise from -2 to 2. */
static uint64_t nudge(uint64_t *state)
{
    return random_below(state, 2) ? 0 : random_below(state, 5) - 2;
}

uint64_t random_integer(uint64_t *state)
{
    static const int64_t edges[] = {0, -1, INT32_MIN, INT32_MAX, UINT32_MAX, INT64_MIN, INT64_MAX};
    uint64_t bits = random_bits(state);
    switch (random_below(state, 6)) {
    case 0:
        return bits;
    case 1:
        return (int64_t)bits >> random_below(state, 64);
    case 2:
        /* Two bits make a tie when converted. */
        return (UINT64_C(1) << bits % 64) + (UINT64_C(1) << random_below(state, 64)) + nudge(state);
    default:
        return edges[(bits >> 32) % COUNT_OF(edges)] + nudge(state);
    }
}

static uint64_t encode(bool is_double, double value)
{
    uint64_t bits = 0;
    float single = (float)value;
    memcpy(&bits, is_double ? (void *)&value : &single, is_double ? sizeof value : sizeof single);
    return bits;
}

static double decode(bool is_double, uint64_t bits)
{
    double value;
    float single;
    memcpy(&value, &bits, sizeof value);
    memcpy(&single, &bits, sizeof single);
    return is_double ? value : single;
}

/* The neighbours of infinity include the largest number and signaling NaNs. */
static double random_edge(uint64_t *state)
{
    /* clang-format off */
    static const double edges[] = {
        0, 0, 0, INFINITY, INFINITY, INFINITY, NAN, NAN,
        0.5, 1, 1.5, 2, 2.5, 0x1p-24, 0x1p-53, 0x1p23, 0x1p52,
        0x1p30, 0x1p31, 0x1p32, 0x1p62, 0x1p63, 0x1p64, 0x1p31 - 0.5, 0x1p31 + 0.5, 0x1p32 - 0.5,
        FLT_MIN, FLT_MAX, FLT_TRUE_MIN, DBL_MIN, DBL_MAX, DBL_TRUE_MIN,
        0x1.ffffffp127, 0x1.ffffffp-127, /* Half a unit short of overflow, and of FLT_MIN. */
        0x1.0000007ffffffp0,             /* Its root exceeds a double by 2^-26 of a unit. */
    };
    /* clang-format on */
    return edges[random_below(state, COUNT_OF(edges))];
}

static uint64_t random_float(uint64_t *state, bool is_double)
{
    double sign = random_below(state, 2) ? 1 : -1;
    double digits = (double)(random_bits(state) >> random_below(state, 64));
    switch (random_below(state, 6)) {
    case 0:
        return random_bits(state);
    case 1:
        return encode(is_double, sign * ldexp(digits, -(int)random_below(state, 64)));
    case 2:
        return encode(is_double, sign * digits * (is_double ? DBL_TRUE_MIN : FLT_TRUE_MIN));
    default:
        return encode(is_double, copysign(random_edge(state), sign)) + nudge(state);
    }
}

static void relate(uint64_t *state, bool is_double, uint64_t operands[3])
{
    double first = decode(is_double, operands[0]);
    double second = decode(is_double, operands[1]);
    double sign = random_below(state, 2) ? 1 : -1;
    double smallest = is_double ? DBL_MIN : FLT_MIN;
    double largest = is_double ? DBL_MAX : FLT_MAX;

    const double seconds[] = {first, smallest / first, first / smallest, largest / first};
    size_t choice = random_below(state, COUNT_OF(seconds) + 2);
    if (choice < COUNT_OF(seconds)) {
        operands[1] = encode(is_double, sign * seconds[choice]) + nudge(state);
    } else {
        operands[2] = encode(is_double, sign * first * second) + nudge(state);
    }
}

void random_floats(uint64_t *state, bool is_double, uint64_t operands[3])
{
    for (int index = 0; index < 3; index++) {
        operands[index] = random_float(state, is_double);
    }
    if (random_below(state, 3) == 0) {
        relate(state, is_double, operands);
    }

    /* A few singles are left without their box. */
    for (int index = 0; index < 3 && !is_double; index++) {
        operands[index] |= random_below(state, 32) ? UINT64_C(0xffffffff) << 32 : 0;
    }
}
