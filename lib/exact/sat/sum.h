/* A weighted sum to minimize. Its bound is an assumption, so one formula serves every bound. */
#ifndef EXACT_SAT_SUM_H
#define EXACT_SAT_SUM_H

#include "exact/sat/counting.h"
#include "support/vector.h"

/* A zeroed sum is empty. Add every term before asking for a bound. */
struct sat_sum {
    uint64_t constant;
    VECTOR(struct sat_term) terms;
    struct sat_total *total;
};

/* The integer must not be negative. */
void sat_sum_add_integer(struct sat *sat, struct sat_sum *sum, struct sat_integer integer,
                         uint64_t weight);

/*
 * A literal that forces the sum to be at most `bound`. Ask for the loosest bound first: the clauses
 * tell no larger sums apart, and have to be built again for a looser one.
 */
sat_literal sat_sum_at_most(struct sat *sat, struct sat_sum *sum, uint64_t bound);

#endif
