/*
 * A bound on the iterations of a loop, the same each time that its nest comes to run it.
 *
 * The counter's start and bound may both move with outer loops, as long as their distance does not.
 */
#ifndef IR_TRIPS_H
#define IR_TRIPS_H

#include "ir/counter.h"
#include "ir/evolution.h"

/*
 * The loop takes at most (gap + slack) / step back edges, in unsigned arithmetic that does not
 * overflow. Where it ends on `!=` alone, it takes exactly so many.
 */
struct trips {
    struct counter counter;
    struct polynomial gap; /* From the first value that is tested to the bound. */
    uint64_t step;
    uint64_t slack;
    bool may_miss_bound; /* The above holds only if `step` divides `gap`. */
};

/* False unless `loop`, which is in the nest, has a counter whose gap is fixed. */
bool trips_describe(struct nest *nest, const struct loop *loop, struct trips *trips);

/* Whether the bound on the back edges is a constant below 2^32, and which. */
bool trips_constant(const struct trips *trips, uint64_t *back_edges);

/* Whether trips_describe succeeds for each loop that moves an evolution. */
bool trips_are_known(struct nest *nest, const struct evolution *evolution);

#endif
