/*
 * Sets of integers of one width, as arcs on the circle of its values. An arc needs no sign, and
 * stays true when arithmetic wraps. Every operation gives a superset of the exact result.
 */
#ifndef SPECULATE_SAFETY_RANGE_H
#define SPECULATE_SAFETY_RANGE_H

#include "ir/polynomial.h"

struct range {
    unsigned width_bits; /* From 1 to 64. */
    unsigned zero_bits;  /* At the low end of every member. */
    uint64_t low;
    uint64_t span; /* The members are low, low + 1, ... low + span, modulo the width. */
};

static inline bool range_is_full(struct range range)
{
    return range.span == low_bits(range.width_bits);
}

struct range range_full(unsigned width_bits);
struct range range_exactly(unsigned width_bits, uint64_t value);

/* From `low` upwards to `high`, through zero if need be. */
struct range range_between(unsigned width_bits, uint64_t low, uint64_t high);

/* The bits of the least and of the greatest member, under one reading. */
uint64_t range_least(struct range range, bool is_signed);
uint64_t range_greatest(struct range range, bool is_signed);

struct range range_union(struct range left, struct range right);
struct range range_intersection(struct range left, struct range right);

struct range range_sum(struct range left, struct range right);
struct range range_scaled(struct range range, uint64_t factor);
struct range range_and(struct range left, struct range right);

/* Holds the results of `xor` too. */
struct range range_or(struct range left, struct range right);

/* `bits` is less than the width. */
struct range range_shifted_right(struct range range, unsigned bits, bool is_signed);

struct range range_remainder(struct range dividend, struct range divisor, bool is_signed);
struct range range_minimum(struct range left, struct range right, bool is_signed);
struct range range_maximum(struct range left, struct range right, bool is_signed);

/* Extends or truncates. */
struct range range_resized(struct range range, unsigned width_bits, bool is_signed);

#endif
