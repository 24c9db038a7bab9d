/*
 * Where a routine's values cross from block to block.
 *
 * A *web* is one location, at all the ends of blocks that edges tie together while it is live. It
 * is Unison's congruence: it may move to another location only as a whole.
 */
#ifndef EXACT_VALUES_BOUNDARIES_H
#define EXACT_VALUES_BOUNDARIES_H

#include "exact/model/model.h"
#include "exact/values/equalities.h"
#include "exact/values/liveness.h"

struct web {
    uint32_t port_count;
    bool is_fixed;  /* The caller, the unwinder or an unknown stack pointer decides where it is. */
    bool is_copied; /* A later copy reads it, which a second location for its value might spare. */
};

/* Sorted by location. */
struct ports {
    struct port *items;
    size_t count;
};

/* A port's `congruence` is the index of its web. */
struct boundary {
    struct ports entries;
    struct ports exits;

    uint32_t *predecessors;
    size_t predecessor_count;
};

/*
 * They stay true while blocks are rewritten between their ports, though a port may no longer be
 * needed. Each array but the last has an entry for every block.
 */
struct boundaries {
    struct boundary *blocks;
    const struct equalities *equalities; /* At the start. */
    const register_mask *kept;           /* At the start. */
    const struct liveness *at_exits;
    struct web *webs;
};

/* False when out of memory. */
bool find_boundaries(struct arena *arena, const struct routine *routine,
                     struct boundaries *boundaries);

/* Fixed ports for the point of a block before instruction `position`. False when out of memory. */
bool cut_block(struct arena *arena, const struct routine *routine,
               const struct boundaries *boundaries, size_t index, size_t position,
               struct ports *ports);

#endif
