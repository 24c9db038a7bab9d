/* The steps that move values which cross from block to block. */
#ifndef EXACT_SEARCH_GLOBAL_H
#define EXACT_SEARCH_GLOBAL_H

#include "exact/search/draft.h"

/*
 * Allocates again, with the order fixed, in neighbourhoods of up to `size` instructions around the
 * blocks that have a gap. Tells whether it gained.
 */
bool solve_neighbourhoods(struct draft *draft, uint64_t work, size_t size, bool adds_copies);

/*
 * Gives a small routine to the model as one problem, whose bound is then the routine's. Tells
 * whether it gained.
 */
bool solve_whole(struct draft *draft, uint64_t work);

#endif
