/*
 * Small polynomials over numbered variables, modulo 2^64. Nothing here knows of LLVM.
 *
 * The form is canonical: terms are sorted, distinct and non-zero, so equal polynomials have equal
 * terms. A zeroed polynomial is zero.
 */
#ifndef IR_POLYNOMIAL_H
#define IR_POLYNOMIAL_H

#include "support/common.h"

enum {
    POLYNOMIAL_TERMS = 8,
    POLYNOMIAL_DEGREE = 4
};

struct term {
    uint64_t scale;
    uint32_t variables[POLYNOMIAL_DEGREE]; /* In falling order, padded with zeros. */
};

struct polynomial {
    uint64_t constant;
    size_t term_count;
    struct term terms[POLYNOMIAL_TERMS];
};

/* A mask of the low `bits` bits, from 0 to 64. */
static inline uint64_t low_bits(unsigned bits)
{
    return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

/* The low `bits` bits of a value, from 1 to 64, read as a signed number. */
static inline int64_t signed_low_bits(uint64_t value, unsigned bits)
{
    uint64_t sign = (low_bits(bits) >> 1) + 1;
    return (int64_t)(((value & low_bits(bits)) ^ sign) - sign);
}

static inline size_t term_degree(const struct term *term)
{
    size_t degree = 0;
    while (degree < POLYNOMIAL_DEGREE && term->variables[degree] != 0) {
        degree++;
    }
    return degree;
}

static inline bool polynomial_is_zero(const struct polynomial *polynomial)
{
    return polynomial->term_count == 0 && polynomial->constant == 0;
}

/* Variables are numbered from one. */
struct polynomial polynomial_variable(uint32_t variable);

/* sum += scale * addend. False, with `sum` unchanged, if the result does not fit. */
bool polynomial_add(struct polynomial *sum, const struct polynomial *addend, uint64_t scale);

/* product *= factor. False, with `product` unchanged, if the result does not fit. */
bool polynomial_multiply(struct polynomial *product, const struct polynomial *factor);

/* Reduces every coefficient modulo 2^bits. */
void polynomial_truncate(struct polynomial *polynomial, unsigned bits);

/* Divides by 2^bits, rounding down. False, with nothing changed, unless that divides each scale. */
bool polynomial_shift_right(struct polynomial *polynomial, unsigned bits);

/* Whether two polynomials differ at most in their constants. */
bool polynomial_same_terms(const struct polynomial *left, const struct polynomial *right);

static inline bool polynomial_equal(const struct polynomial *left, const struct polynomial *right)
{
    return left->constant == right->constant && polynomial_same_terms(left, right);
}

/* A hash on which polynomials with the same terms agree. */
uint64_t polynomial_hash_terms(const struct polynomial *polynomial, uint64_t seed);

#endif
