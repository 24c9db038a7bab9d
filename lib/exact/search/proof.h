/* The lower bounds of a search. */
#ifndef EXACT_SEARCH_PROOF_H
#define EXACT_SEARCH_PROOF_H

#include "exact/search/draft.h"

/* Bounds every block by arithmetic. It needs no budget. */
void bound_blocks(struct draft *draft);

/* The same for a window, whose entries it takes for all that is known. */
struct block_bound bound_window(struct draft *draft, const struct stretch *window);

/* Raises the blocks' bounds by solving for their orders alone, with no registers. */
void prove_block_bounds(struct draft *draft, uint64_t work);

/*
 * Raises the routine's bound by solving each block with its values wherever it likes them. The
 * model's copies are counted from the draft's, so this comes after the last change.
 */
void prove_relaxed_bound(struct draft *draft, uint64_t work);

/* What has been proved of one run of a block, between the ports that were last found for it. */
uint64_t recall_local_bound(struct draft *draft, uint32_t index);

/* Fills in each block's local bound from what has been proved. Tells whether all meet theirs. */
bool report_local_bounds(struct draft *draft);

#endif
