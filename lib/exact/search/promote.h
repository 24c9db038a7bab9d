/* Shortens the reach that the other steps need: a spill may be far from its reloads. */
#ifndef EXACT_SEARCH_PROMOTE_H
#define EXACT_SEARCH_PROMOTE_H

#include "exact/search/draft.h"

/*
 * Replaces each slot by a register that is idle wherever the slot is live, if there is one. Its
 * spills and reloads become moves, and a window or a block can then remove each on its own. Tells
 * whether it replaced any.
 */
bool promote_slots(struct draft *draft);

#endif
