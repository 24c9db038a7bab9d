/*
 * What is known, where a block begins, of the locations of a routine and of its rewriting: which
 * of them hold one value, give or take a constant.
 *
 * It is a partition of the locations of both. Each path that reaches the block can only split the
 * classes further, so a relation changes at most twice for each location.
 */
#ifndef MACHINE_CHECK_RELATION_H
#define MACHINE_CHECK_RELATION_H

#include "machine/check/state.h"
#include "machine/routine.h"

/* The value in each location of one of the two. */
struct locations {
    struct symbolic_state state;
    struct value slots[MOST_SLOTS];
};

/* Both, at corresponding points. Their states share one table of values. */
struct twins {
    struct locations original;
    struct locations rewriting;
    size_t location_count; /* Of each. */
};

struct relation {
    struct membership *members; /* One for each location of the twins. */
    bool is_reached;
};

static inline struct value *value_in(struct locations *locations, size_t location)
{
    return location < FIRST_SLOT ? &locations->state.registers[location]
                                 : &locations->slots[location - FIRST_SLOT];
}

/* False when the arena is exhausted. */
bool relation_allocate(struct relation *relation, struct arena *arena, size_t location_count);

/* Where a routine is entered, each location holds an unknown, the same one in both. */
void twins_start(struct twins *twins, struct value_table *values);

/* Gives the twins the most general values that a relation allows. It adds a note per location. */
void twins_assume(struct twins *twins, const struct relation *relation);

/*
 * Keeps of a relation only what holds for `twins` too, and tells whether that changed it.
 * `scratch` has room for a term for each location of both.
 */
bool relation_meet(struct relation *relation, struct twins *twins, struct value_table *scratch);

#endif
