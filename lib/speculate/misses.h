/* Guesses whether a load misses the caches, from its address and from what runs before it. */
#ifndef SPECULATE_MISSES_H
#define SPECULATE_MISSES_H

#include "speculate/mover.h"

enum miss_risk misses_guess(struct mover *mover, const struct access *load,
                            const struct cfg_node *home);

#endif
