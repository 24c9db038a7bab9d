/*
 * Which instructions fuse as neighbours, and what that asks of their registers.
 *
 * Whether a neighbour reads the first's result is a fact about values, which no allocation changes.
 * Nor does the solver change an offset. So what is left of most rules is a few equalities.
 */
#ifndef EXACT_PAIRING_H
#define EXACT_PAIRING_H

#include "exact/cost.h"
#include "exact/precedence.h"

enum pair_condition {
    PAIR_SAME_BASE = 1 << 0,         /* Both have one register as `source1`. */
    PAIR_SAME_DESTINATION = 1 << 1,  /* Both write one register... */
    PAIR_OTHER_DESTINATION = 1 << 2, /* ...or they do not. */
    PAIR_SWAPPED = 1 << 3,           /* The second's commutative sources have changed places... */
    PAIR_UNSWAPPED = 1 << 4,         /* ...or they have not. */
};

/* One way to fuse. Neighbours that fuse meet the conditions of a way that has their execution. */
struct pairing {
    struct execution execution;
    uint8_t conditions; /* enum pair_condition: all of them are needed. */

    /* They are also enough. If not, a rule asks more, and only cost_of_block() can tell. */
    bool is_exact;
};

enum {
    PAIRING_LIMIT = 4 * RULE_LIMIT
};

/*
 * Lists the ways for any two instructions, copies too, and returns how many. Of their registers
 * only x0 and RISCV_DISCARD matter. Bit N of `fed_sources` says that the second's source N + 1 is
 * the first's result.
 */
unsigned list_pairings(const struct rule_set *rules, const struct machine_instruction *first,
                       const struct machine_instruction *second, unsigned fed_sources,
                       struct pairing pairings[PAIRING_LIMIT]);

/* That mask, for two of a block's operations. */
unsigned sources_fed_by(const struct precedence *precedence, uint32_t first, uint32_t second);

/* One way for two of a block's operations to fuse. */
struct candidate {
    uint32_t first;
    uint32_t second;
    struct pairing pairing;
};

struct candidates {
    const struct candidate *items; /* Sorted by `first`, then by `second`. */
    size_t count;
};

/*
 * Lists every way for two operations that may be neighbours. `entry_classes` has a number for each
 * of LOCATION_LIMIT locations, equal for any two that may hold one value at the block's start. NULL
 * says that no two do. False when out of memory.
 */
bool find_pair_candidates(struct arena *arena, const struct rule_set *rules,
                          const struct precedence *precedence, const uint32_t *entry_classes,
                          struct candidates *candidates);

#endif
