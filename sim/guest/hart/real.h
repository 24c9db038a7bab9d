/*
 * IEEE 754 arithmetic in integers, for any rounding mode.
 *
 * Operations work on unpacked numbers and do not round: a product is exact, and a sum, quotient or
 * root has at least 60 bits, the last of them set if anything was lost. Rounding that to a format
 * gives what rounding the true result would. So a fused multiply-add is a product, a sum and one
 * rounding. Operands come from real_unpack; real_add also takes a product.
 */
#ifndef GUEST_HART_REAL_H
#define GUEST_HART_REAL_H

#include "guest/hart/float_format.h"
#include "guest/hart/wide.h"
#include "riscv/encoding.h"

enum real_kind {
    REAL_ZERO,
    REAL_FINITE,
    REAL_INFINITE,
    REAL_NAN,
};

/* When finite, its magnitude is significand * 2^exponent. */
struct real {
    uint128 significand;
    int exponent;
    enum real_kind kind;
    bool negative;
};

struct real_context {
    enum riscv_rounding rounding;
    unsigned flags; /* Operations add to them. */
};

/* A signaling NaN is invalid as an operand of anything, so unpacking one raises the flag. */
struct real real_unpack(struct real_context *context, enum float_format format, uint64_t bits);
struct real real_from_integer(uint64_t bits, bool is_signed);

struct real real_negate(struct real value);
struct real real_add(struct real_context *context, struct real left, struct real right);
struct real real_multiply(struct real_context *context, struct real left, struct real right);
struct real real_divide(struct real_context *context, struct real dividend, struct real divisor);
struct real real_square_root(struct real_context *context, struct real value);

/* Every NaN becomes the canonical one. Tininess is detected after rounding. */
uint64_t real_round(struct real_context *context, enum float_format format, struct real value);

/* Saturates; a NaN counts as too large. */
uint64_t real_to_integer(struct real_context *context, struct real value, int64_t minimum,
                         uint64_t maximum);

#endif
