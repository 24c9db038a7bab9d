/* The least solution of a module's constraints, or near it. */
#ifndef ALIAS_POINTS_SOLVER_H
#define ALIAS_POINTS_SOLVER_H

#include "alias/points/constraints.h"

struct solution {
    set_id *targets;   /* For each node of the constraints. */
    bool *has_escaped; /* For each object. */
};

enum outcome {
    OUTCOME_FINISHED,
    OUTCOME_OVER_BUDGET,
    OUTCOME_OUT_OF_MEMORY,
};

/* The solution lives in the arena of the sets, and means something only if it is finished. */
enum outcome solver_run(const struct constraints *constraints, struct sets *sets,
                        struct solution *solution);

/* How a stage stands that has `scratch` for its own use. */
static inline enum outcome outcome_so_far(const struct sets *sets, const struct arena *scratch)
{
    if (sets->arena->exhausted || scratch->exhausted) {
        return OUTCOME_OUT_OF_MEMORY;
    }
    return budget_is_spent(sets->budget) ? OUTCOME_OVER_BUDGET : OUTCOME_FINISHED;
}

#endif
