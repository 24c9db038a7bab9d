/*
 * Sets of targets: the objects that a pointer may lead to, each with one span of offsets.
 *
 * A set is stored once and named by a number, so most pointers share theirs, and equality is free.
 * Memory outside the module's sight is one object, the world. It stands for every object that has
 * escaped as well, so a set that holds it need not list those.
 */
#ifndef ALIAS_POINTS_SETS_H
#define ALIAS_POINTS_SETS_H

#include "alias/points/budget.h"
#include "alias/points/span.h"
#include "support/map.h"
#include "support/vector.h"

enum {
    SET_LARGEST = 64
};

enum {
    OBJECT_WORLD = 0
};

typedef uint32_t set_id;

enum {
    SET_ANYTHING, /* Also what a result is that would be too large, or for which memory ran out. */
    SET_EMPTY,
    SET_WORLD,
};

struct target_span {
    uint32_t object;
    struct span span;
};

struct set {
    set_id id;
    uint32_t count;
    struct target_span targets[]; /* In the order of their objects. */
};

struct sets {
    struct arena *arena;
    struct budget *budget;
    VECTOR(const struct set *) all;
    struct map by_hash;
};

/* A set under construction. It starts empty, once `count` and `has_overflowed` are zero. */
struct draft {
    uint32_t count;
    bool has_overflowed;
    struct target_span targets[SET_LARGEST];
};

/* What sets_merge adds, and how. */
struct addition {
    set_id set;
    struct span shift;
    bool widens;
    const bool *has_escaped; /* For each object. */
};

/* False when memory runs out. */
bool sets_initialize(struct sets *sets, struct arena *arena, struct budget *budget);

static inline const struct set *sets_get(const struct sets *sets, set_id id)
{
    return sets->all.items[id];
}

static inline bool set_has_world(const struct set *set)
{
    return set->count > 0 && set->targets[0].object == OBJECT_WORLD;
}

set_id sets_single(struct sets *sets, uint32_t object);

/* The union, neither of whose parts is SET_ANYTHING. Tells whether a span of `old` had to grow. */
set_id sets_merge(struct sets *sets, set_id old, struct addition addition, bool *has_grown);

/* Whether accesses through two sets may meet. An empty set proves nothing. */
bool sets_overlap(const struct sets *sets, const bool *has_escaped, set_id first,
                  uint64_t first_bytes, set_id second, uint64_t second_bytes);

void draft_clear(struct draft *draft);

/* Leaves out what the world stands for already. */
void draft_add(struct draft *draft, const bool *has_escaped, struct target_span target);

set_id sets_adopt(struct sets *sets, const struct draft *draft);

#endif
