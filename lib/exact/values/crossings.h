/*
 * Lets values cross between blocks in other locations, by giving their ports congruences.
 *
 * A congruence belongs to one entry of one block, and each predecessor has an exit for it. So the
 * successors of a block each take what they like of the locations that hold a value at its end.
 * A *twin* is a second entry for a value, with which it can arrive in one more location.
 */
#ifndef EXACT_VALUES_CROSSINGS_H
#define EXACT_VALUES_CROSSINGS_H

#include "exact/values/boundaries.h"
#include "support/map.h"

enum twins {
    TWINS_FOR_NONE,
    TWINS_FOR_COPIED, /* Values that a member copies later, which a twin might spare it. */
    TWINS_FOR_ALL,
};

/* Fill in the first four, and zero the rest. Running out of memory exhausts the arena. */
struct crossings {
    struct arena *arena;
    const struct routine *routine;
    const struct boundaries *boundaries;
    enum twins twins;

    struct map members;      /* The entries of each, by its index. */
    struct locations copied; /* What the members' copies read. */
    size_t congruence_count;
};

/* Makes a block part of the problem. All members come before any is opened. */
void add_member(struct crossings *crossings, uint32_t index);

/* A member's entries may move if all its predecessors are members too. */
void open_member(struct crossings *crossings, uint32_t index, struct ports *entries,
                 struct ports *exits);

/* Each port of the block may move on its own, whatever that does to its neighbours. */
void open_alone(struct crossings *crossings, uint32_t index, struct ports *entries,
                struct ports *exits);

#endif
