/* The local step: each block on its own, with its values entering and leaving where they do. */
#ifndef EXACT_SEARCH_LOCAL_H
#define EXACT_SEARCH_LOCAL_H

#include "exact/search/draft.h"

/* The part of `work` that answers to a block's part of the routine's cost. */
uint64_t share_by_cost(const struct draft *draft, size_t index, uint64_t work);

/* The same, for solving all of it at once. Zero if it is too long for that. */
uint64_t share_for_whole_block(const struct draft *draft, size_t index, uint64_t work);

/* These share `work` among the blocks, add no copies, and tell whether they gained. */
bool improve_blocks(struct draft *draft, uint64_t work);
bool improve_windows(struct draft *draft, uint64_t work, size_t window_length);

/* The order stays, so a window can be much longer, and hold a spill along with its reloads. */
bool reallocate_windows(struct draft *draft, uint64_t work, size_t window_length);

/* The part of `work` that answers to the cost of the blocks that only windows can improve. */
uint64_t share_for_long_blocks(const struct draft *draft, uint64_t work);

/* What one block may spend on its proof. An easy one takes less, which leaves more for the rest. */
struct offer {
    uint64_t work; /* For a block that is all of the cost. A quarter of the cost gets half. */
    uint64_t most_work;
};

/* Solves each block that is not yet proved in the whole model. Tells whether it gained. */
bool prove_blocks(struct draft *draft, struct offer offer);

#endif
