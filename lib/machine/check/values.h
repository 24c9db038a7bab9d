/*
 * Symbolic values. Each is a root plus a constant, so `8(a0)` before `addi a0, a0, 8` equals
 * `0(a0)` after it. Roots are hash-consed, so equal computations give equal values.
 *
 * Equal values are equal in every execution. Unequal ones may or may not be.
 */
#ifndef MACHINE_CHECK_VALUES_H
#define MACHINE_CHECK_VALUES_H

#include "support/arena.h"

struct value {
    uint64_t root;   /* Zero for a constant. */
    uint64_t offset; /* Modulo 2^64. */
};

/* A pure function of its fields. It has no padding, so that it compares as bytes. */
struct term {
    uint32_t operation;
    uint32_t rounding;
    uint32_t relocation;
    int32_t immediate;
    struct value operands[3];
};

struct value_table {
    struct term *terms;
    size_t count;
    uint32_t *slots; /* Each is a root, which is a term's index plus one; or zero. */
    size_t slot_count;
};

static inline struct value value_constant(int64_t constant)
{
    return (struct value){0, (uint64_t)constant};
}

static inline struct value value_plus(struct value value, uint64_t constant)
{
    return (struct value){value.root, value.offset + constant};
}

static inline bool values_equal(struct value left, struct value right)
{
    return left.root == right.root && left.offset == right.offset;
}

/* Whatever an event, such as a load, leaves in one of its results. It equals only itself. */
static inline struct value value_unknown(uint64_t event, uint8_t result)
{
    return (struct value){UINT64_C(1) << 63 | event << 8 | result, 0};
}

/* False when the arena is exhausted. */
bool value_table_allocate(struct value_table *table, struct arena *arena, size_t term_capacity);

/* Forgets every term, and readies the table for at most `term_count`, within its capacity. */
void value_table_reset(struct value_table *table, size_t term_count);

struct value value_of_term(struct value_table *table, const struct term *term);

/* Whether value_of_term has been asked for it since the last reset. */
bool value_table_has(const struct value_table *table, const struct term *term);

#endif
