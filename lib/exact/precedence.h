/*
 * What holds of a block's operations under every allocation: which values they read, and which of
 * them keep their order. Copies are seen through, and reuse of a register is no edge.
 *
 * Instructions go by their index in the block. A copy has an entry, with no edges to or from it.
 */
#ifndef EXACT_PRECEDENCE_H
#define EXACT_PRECEDENCE_H

#include "machine/routine.h"
#include "support/arena.h"

/*
 * A value within one block. Below FIRST_RESULT, it is what that location held at the block's start.
 * FIRST_RESULT + I * RISCV_DISCARD + R is what operation I wrote to register R.
 */
typedef uint32_t local_value;

enum {
    FIRST_RESULT = FIRST_SLOT + MOST_SLOTS,
    LOCATION_LIMIT = FIRST_RESULT,
};

/* The operation that made a value, or NO_ORIGIN if it is from before the block. */
static inline uint32_t producer_of(local_value value)
{
    return value < FIRST_RESULT ? NO_ORIGIN : (value - FIRST_RESULT) / RISCV_DISCARD;
}

/* The register that an operation wrote a value to, or the location that held it at the start. */
static inline unsigned home_of(local_value value)
{
    return value < FIRST_RESULT ? value : (value - FIRST_RESULT) % RISCV_DISCARD;
}

/* A value that a verbatim or opaque operation must find in a certain register. */
struct fixed_read {
    local_value value;
    uint8_t number;
};

/* An earlier operation that one must follow. */
struct edge {
    uint32_t from;
    bool is_data; /* It reads that one's result, and so waits for its latency. */
};

struct dependent {
    local_value sources[3]; /* RISCV_ZERO for an absent one, and for all of an opaque one. */

    /* One for each operation. An edge that is not data may be left out if others imply it. */
    const struct edge *edges;
    uint32_t edge_count;
};

/*
 * The edges cover data, memory, MACHINE_ORDERED and MACHINE_PINNED, and lead from a MACHINE_GLUED
 * operation to the next. It is left to the user that those two stay neighbours, and that copies too
 * come before a pinned operation.
 */
struct precedence {
    const struct routine *routine;
    const struct routine_block *block;
    const struct dependent *dependents; /* One for each instruction. */
    const local_value *final_values;    /* What each location holds at the block's end. */
    const uint64_t *ancestors;          /* For must_precede(). */
    const struct fixed_read *fixed_reads;
    size_t fixed_read_count;
};

/*
 * Locations with one number in `entry_classes` hold one value at the block's start. It may be NULL.
 * False when out of memory. Time and memory are quadratic in the block's length.
 */
bool find_precedence(struct arena *arena, const struct routine *routine,
                     const struct routine_block *block, const uint32_t *entry_classes,
                     struct precedence *precedence);

/* Whether an operation is verbatim, for any of the reasons in machine/routine.h. */
bool keeps_registers(const struct routine_block *block, uint32_t index);

/* Whether a path of edges leads from one operation to the other. */
bool must_precede(const struct precedence *precedence, uint32_t one, uint32_t other);

/* Whether the edges and the glue let `second` come directly behind `first`. */
bool may_be_neighbours(const struct precedence *precedence, uint32_t first, uint32_t second);

#endif
