/*
 * Looks for the cheapest rewriting of a routine, by cutting it into problems that the model of
 * exact/model/model.h can solve. At every moment it holds a rewriting that is no worse than the
 * start, so the budget may end at any time.
 */
#ifndef EXACT_SEARCH_SEARCH_H
#define EXACT_SEARCH_SEARCH_H

#include "exact/cost.h"
#include "support/arena.h"

struct search_progress {
    uint64_t cost;
    uint64_t lower_bound;
    uint64_t work;
};

struct search_request {
    const struct routine *routine;
    const struct cost_model *cost_model;
    uint64_t budget; /* In the units of exact/sat/sat.h. With none, it still finds a bound. */

    /* Optional, for progress and deadlines. It is called every few milliseconds; true stops. */
    bool (*should_stop)(void *context, const struct search_progress *progress);
    void *context;
};

/* Its costs are those of one run. */
struct searched_block {
    uint64_t cost_before;
    uint64_t cost;
    uint64_t local_bound; /* Holds while its values enter and leave where the rewriting has them. */
    uint64_t work;        /* Spent on it alone, as are the seconds, which steer nothing. */
    double seconds;
};

struct search_result {
    /* An operation's `origin` is its index in the routine's block, and a copy's is NO_ORIGIN. */
    struct routine rewriting;
    const struct searched_block *blocks;

    uint64_t cost;        /* If it is not below the routine's, nothing has changed. */
    uint64_t lower_bound; /* For every allocation. The rewriting is optimal if it meets this. */
    uint64_t work;
};

/* The result lives in the arena, and borrows from the routine. False when out of memory. */
bool search_routine(struct arena *arena, const struct search_request *request,
                    struct search_result *result);

#endif
