/*
 * Lower bounds on a block's cost that hold under every allocation and with any copies, so their
 * weighted sum bounds the routine. Each is for one run of the block.
 */
#ifndef EXACT_BOUNDS_H
#define EXACT_BOUNDS_H

#include "exact/pairing.h"

struct block_bound {
    uint64_t total;  /* May exceed what the parts give, since they need not be met together. */
    uint32_t slots;  /* For speed. */
    uint32_t cycles; /* For speed. */
};

/*
 * By arithmetic: the critical path, the resources, the most pairs, the shortest encodings, and the
 * copies that fixed registers force. False when out of memory.
 */
bool bound_block(const struct cost_model *model, const struct precedence *precedence,
                 const struct candidates *candidates, struct block_bound *bound);

/* A weaker one, whose time is linear in the block's length. False when out of memory. */
bool bound_long_block(const struct cost_model *model, const struct routine *routine,
                      const struct routine_block *block, struct block_bound *bound);

struct sat_budget;

/*
 * Raises the `total` of bound_block(), by SAT on the schedule alone, until a schedule meets it, it
 * reaches `known_cost` or the budget ends. Does nothing for size. False when out of memory.
 */
bool prove_block_bound(const struct cost_model *model, const struct precedence *precedence,
                       const struct candidates *candidates, uint64_t known_cost,
                       struct sat_budget *budget, struct block_bound *bound);

#endif
