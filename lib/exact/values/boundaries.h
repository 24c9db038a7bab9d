/* Where a routine's values cross from block to block. crossings.h lets them move. */
#ifndef EXACT_VALUES_BOUNDARIES_H
#define EXACT_VALUES_BOUNDARIES_H

#include "exact/model/model.h"
#include "exact/values/equalities.h"
#include "exact/values/liveness.h"

struct ports {
    struct port *items;
    size_t count;
};

/* Its ports are fixed, and sorted by location. */
struct boundary {
    struct ports entries;
    struct ports exits;

    uint32_t *predecessors;
    size_t predecessor_count;
};

/*
 * They stay true while blocks are rewritten between their ports, though a port may no longer be
 * needed. Each array has an entry for every block.
 */
struct boundaries {
    struct boundary *blocks;
    const struct equalities *equalities; /* At the start. */
    const register_mask *kept;           /* At the start. */
    const struct liveness *at_entries;
    const struct liveness *at_exits;
};

/* False when out of memory. */
bool find_boundaries(struct arena *arena, const struct routine *routine,
                     struct boundaries *boundaries);

/* Fixed ports for the point of a block before instruction `position`. False when out of memory. */
bool cut_block(struct arena *arena, const struct routine *routine,
               const struct boundaries *boundaries, size_t index, size_t position,
               struct ports *ports);

#endif
