/*
 * The chance that control comes to a goal: one at a goal, zero at a stop or an exit, and elsewhere
 * the average over a block's successors, weighted by their probabilities.
 *
 * The equations are solved, not iterated, so the cost does not depend on the probabilities. In a
 * cycle that has no way out the answer is zero, which is where iteration from zero would end.
 */
#ifndef SPECULATE_ODDS_REACH_H
#define SPECULATE_ODDS_REACH_H

#include "speculate/odds/odds.h"

enum role {
    ROLE_PASSAGE,
    ROLE_GOAL,
    ROLE_STOP,
};

struct journey {
    const struct cfg_node *start; /* It starts at this block's end. */
    enum role (*role_of)(const void *context, const struct cfg_node *node); /* On entering it. */
    const void *context;
    size_t most_ways; /* That are followed, nearest first. Blocks beyond count as stops. */
};

/* A term of an equation: so much of the chance at another block. */
struct share {
    struct station *station;
    double amount;
};

/* Room that all the journeys through one function share. */
struct reach {
    const struct odds *odds;
    struct arena *arena;
    struct station *stations;  /* By order. */
    size_t journey_count;      /* Tells which of them are up to date. */
    struct station **passages; /* Of this journey. */
    size_t passage_count;
    VECTOR(struct share) shares;
};

/* False when memory runs out. */
bool reach_prepare(struct reach *reach, struct arena *arena, const struct odds *odds);

/* If memory runs out the answer is too low, and the arena shows it. */
double reach_chance(struct reach *reach, const struct journey *journey);

#endif
