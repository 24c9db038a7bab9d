/* The two IEEE 754 formats as bits, and how they sit in a 64-bit register. */
#ifndef GUEST_HART_FLOAT_FORMAT_H
#define GUEST_HART_FLOAT_FORMAT_H

#include "support/common.h"

/* The values are those of an instruction's fmt field. */
enum float_format {
    FORMAT_S,
    FORMAT_D,
};

/* The bits of fflags. */
enum {
    FLAG_INEXACT = 1,
    FLAG_UNDERFLOW = 2,
    FLAG_OVERFLOW = 4,
    FLAG_DIVIDE_BY_ZERO = 8,
    FLAG_INVALID = 16,
};

#define NAN_BOX UINT64_C(0xffffffff00000000)

static inline int fraction_bits(enum float_format format)
{
    return format == FORMAT_S ? 23 : 52;
}

/* Of the smallest normal number. */
static inline int minimum_exponent(enum float_format format)
{
    return format == FORMAT_S ? -126 : -1022;
}

static inline uint64_t sign_bit(enum float_format format)
{
    return UINT64_C(1) << (format == FORMAT_S ? 31 : 63);
}

static inline uint64_t smallest_normal(enum float_format format)
{
    return UINT64_C(1) << fraction_bits(format);
}

static inline uint64_t infinity_bits(enum float_format format)
{
    return sign_bit(format) - smallest_normal(format);
}

/* Also the smallest quiet NaN. */
static inline uint64_t canonical_nan(enum float_format format)
{
    return infinity_bits(format) | smallest_normal(format) >> 1;
}

static inline uint64_t magnitude_bits(enum float_format format, uint64_t bits)
{
    return bits & (sign_bit(format) - 1);
}

static inline bool is_nan_bits(enum float_format format, uint64_t bits)
{
    return magnitude_bits(format, bits) > infinity_bits(format);
}

static inline bool is_signaling_bits(enum float_format format, uint64_t bits)
{
    return is_nan_bits(format, bits) && magnitude_bits(format, bits) < canonical_nan(format);
}

static inline uint64_t box(enum float_format format, uint64_t bits)
{
    return format == FORMAT_S ? bits | NAN_BOX : bits;
}

/* A single that is not properly boxed reads as the canonical NaN. */
static inline uint64_t unbox(enum float_format format, uint64_t contents)
{
    if (format == FORMAT_D) {
        return contents;
    }
    return LIKELY(contents >= NAN_BOX) ? (uint32_t)contents : canonical_nan(format);
}

#endif
