/*
 * An estimate of how many registers a block needs at once. It sees only the values that the block
 * defines or uses, and guides no decision on legality.
 */
#ifndef FUSE_PRESSURE_H
#define FUSE_PRESSURE_H

#include "fuse/liveness.h"
#include "fuse/pairs.h"
#include "ir/target.h"

struct pressure {
    unsigned (*live)[REGISTER_FILE_COUNT];    /* Just before each instruction of the scan. */
    unsigned throughout[REGISTER_FILE_COUNT]; /* Mostly values from outside the block. */
    unsigned peak[REGISTER_FILE_COUNT];       /* Of `live`. */
};

/* Measures a scanned block, in `arena`. False when memory runs out. */
bool pressure_measure(struct pressure *pressure, struct arena *arena, const struct target *target,
                      const struct pair_scan *scan);

/* Accounts for a tail whose value is live from its head on. */
void pressure_add_hoist(struct pressure *pressure, const struct candidate *candidate);

/* Whether the block may need more registers of some kind than there are. */
bool pressure_is_high(const struct pressure *pressure);

#endif
