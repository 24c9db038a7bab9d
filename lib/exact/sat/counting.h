/* Small integers and cardinality, as clauses. */
#ifndef EXACT_SAT_COUNTING_H
#define EXACT_SAT_COUNTING_H

#include "exact/sat/sat.h"

/* In the order encoding. It is a constant if `lowest` equals `highest`, as in a zeroed one. */
struct sat_integer {
    int32_t lowest;
    int32_t highest;
    const sat_literal *above; /* Entry N: the value is greater than `lowest + N`. */
};

/* An empty range makes the formula unsatisfiable. The guess may lie outside the range. */
struct sat_integer sat_integer(struct sat *sat, int32_t lowest, int32_t highest, int32_t guess);

static inline sat_literal sat_at_least(struct sat_integer integer, int64_t value)
{
    if (value <= integer.lowest) {
        return SAT_TRUE;
    }
    return value > integer.highest ? SAT_FALSE : integer.above[value - integer.lowest - 1];
}

static inline sat_literal sat_at_most(struct sat_integer integer, int64_t value)
{
    return -sat_at_least(integer, value + 1);
}

/* The integer plus a constant, which takes no clause. */
static inline struct sat_integer sat_shifted(struct sat_integer integer, int32_t addend)
{
    return (struct sat_integer){integer.lowest + addend, integer.highest + addend, integer.above};
}

/* If `condition` holds, `later >= earlier + distance`. */
void sat_precede(struct sat *sat, sat_literal condition, struct sat_integer earlier,
                 int32_t distance, struct sat_integer later);

/* The number of true literals, or `ceiling` if that is less. It is a totalizer. */
struct sat_integer sat_count(struct sat *sat, const sat_literal *literals, size_t count,
                             int32_t ceiling);

void sat_at_most_one(struct sat *sat, const sat_literal *literals, size_t count);
void sat_exactly_one(struct sat *sat, const sat_literal *literals, size_t count);

/* At most `most` of the literals are true. */
void sat_limit_count(struct sat *sat, const sat_literal *literals, size_t count, int32_t most);

#endif
