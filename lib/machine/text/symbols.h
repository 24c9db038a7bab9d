/* Symbols, the expressions that name them, and the record of who uses which label. */
#ifndef MACHINE_TEXT_SYMBOLS_H
#define MACHINE_TEXT_SYMBOLS_H

#include "machine/text/listing.h"

/* `1b` and `1f` are the symbol `1`. NULL when the arena is exhausted. */
struct symbol *symbol_intern(struct listing *listing, struct span name);

/* Notes a use, as an enum symbol_flag, of the address `offset_bytes` from a symbol. */
void symbol_use(struct symbol *symbol, uint32_t use, uint64_t offset_bytes);

/*
 * Notes that use of every symbol in operands that are not understood. Offsets from `.` go to the
 * statement's reach, and every offset counts as at least `least_offset_bytes`. Returns the
 * registers named.
 */
register_mask symbols_use_all(struct listing *listing, struct statement *statement,
                              struct span operands, uint32_t use, uint64_t least_offset_bytes);

/*
 * Takes sums, differences and products of numbers and known constants. The other operators are
 * left out because assemblers rank them differently. Sets `*is_named` if it meets a constant.
 */
bool take_constant(const struct listing *listing, struct span *text, int64_t *value,
                   bool *is_named);

static inline void extend_reach(uint32_t *reach_bytes, uint64_t bytes)
{
    *reach_bytes = (uint32_t)min_u64(max_u64(*reach_bytes, bytes), UNBOUNDED_REACH);
}

#endif
