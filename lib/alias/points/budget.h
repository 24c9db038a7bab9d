/* The work that the analysis may still do. Steps are counted, so no machine is a special case. */
#ifndef ALIAS_POINTS_BUDGET_H
#define ALIAS_POINTS_BUDGET_H

#include "support/common.h"

struct budget {
    uint64_t spent_steps;
    uint64_t allowed_steps;
};

static inline void budget_spend(struct budget *budget, uint64_t steps)
{
    budget->spent_steps += steps;
}

/* Memory that is kept is charged too, so that the budget bounds it. */
static inline void budget_keep(struct budget *budget, size_t bytes)
{
    budget->spent_steps += bytes;
}

static inline bool budget_is_spent(const struct budget *budget)
{
    return budget->spent_steps >= budget->allowed_steps;
}

#endif
