#include "exact/sat/counting.h"

/* Up to this many literals exclude each other pair by pair. */
enum {
    GROUP_SIZE = 5
};

struct sat_integer sat_integer(struct sat *sat, int32_t lowest, int32_t highest, int32_t guess)
{
    struct sat_integer constant = {.lowest = lowest, .highest = lowest};
    if (highest < lowest) {
        SAT_CLAUSE(sat, SAT_FALSE);
    }
    if (highest <= lowest) {
        return constant;
    }

    sat_literal *above = ARENA_NEW(sat_arena(sat), sat_literal, (size_t)(highest - lowest));
    if (!above) {
        return constant;
    }

    for (int32_t index = 0; index < highest - lowest; index++) {
        above[index] = sat_variable(sat, guess > lowest + index);
        if (index > 0) {
            SAT_CLAUSE(sat, -above[index], above[index - 1]);
        }
    }
    return (struct sat_integer){.lowest = lowest, .highest = highest, .above = above};
}

void sat_precede(struct sat *sat, sat_literal condition, struct sat_integer earlier,
                 int32_t distance, struct sat_integer later)
{
    for (int64_t value = earlier.lowest; value <= earlier.highest; value++) {
        sat_literal late_enough = sat_at_least(later, value + distance);
        SAT_CLAUSE(sat, -condition, -sat_at_least(earlier, value), late_enough);
        if (late_enough == SAT_FALSE) {
            break;
        }
    }
}

static int32_t guessed_value(struct sat_integer integer)
{
    int32_t value = integer.lowest;
    while (sat_guess(sat_at_least(integer, (int64_t)value + 1))) {
        value++;
    }
    return value;
}

static int32_t capped(int32_t value, int32_t ceiling)
{
    return value < ceiling ? value : ceiling;
}

static struct sat_integer add_counts(struct sat *sat, struct sat_integer left,
                                     struct sat_integer right, int32_t ceiling)
{
    if (left.highest == 0 || right.highest == 0) {
        return left.highest == 0 ? right : left;
    }

    struct sat_integer total = sat_integer(sat, capped(left.lowest + right.lowest, ceiling),
                                           capped(left.highest + right.highest, ceiling),
                                           guessed_value(left) + guessed_value(right));
    for (int32_t i = left.lowest; i <= left.highest; i++) {
        for (int32_t j = right.lowest; j <= right.highest && i + j <= ceiling; j++) {
            SAT_CLAUSE(sat, -sat_at_least(left, i), -sat_at_least(right, j),
                       sat_at_least(total, i + j));
            SAT_CLAUSE(sat, -sat_at_most(left, i), -sat_at_most(right, j),
                       sat_at_most(total, i + j));
        }
    }
    return total;
}

static struct sat_integer count_one(struct sat *sat, sat_literal literal)
{
    if (literal == SAT_TRUE) {
        return (struct sat_integer){.lowest = 1, .highest = 1};
    }

    sat_literal *above = literal == SAT_FALSE ? NULL : ARENA_NEW(sat_arena(sat), sat_literal, 1);
    if (!above) {
        return (struct sat_integer){0};
    }
    *above = literal;
    return (struct sat_integer){.highest = 1, .above = above};
}

struct sat_integer sat_count(struct sat *sat, const sat_literal *literals, size_t count,
                             int32_t ceiling)
{
    if (count == 0 || ceiling <= 0 || sat_is_abandoned(sat)) {
        return (struct sat_integer){0};
    }
    if (count == 1) {
        return count_one(sat, literals[0]);
    }

    struct sat_integer left = sat_count(sat, literals, count / 2, ceiling);
    struct sat_integer right = sat_count(sat, literals + count / 2, count - count / 2, ceiling);
    return add_counts(sat, left, right, ceiling);
}

/* A full group is summed up in one literal, which starts the next group. */
void sat_at_most_one(struct sat *sat, const sat_literal *literals, size_t count)
{
    sat_literal group[GROUP_SIZE];
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        if (literals[i] == SAT_FALSE) {
            continue;
        }

        if (size == GROUP_SIZE) {
            group[0] = sat_any(sat, group, size);
            size = 1;
        }
        for (size_t j = 0; j < size; j++) {
            SAT_CLAUSE(sat, -group[j], -literals[i]);
        }
        group[size++] = literals[i];
    }
}

void sat_exactly_one(struct sat *sat, const sat_literal *literals, size_t count)
{
    sat_clause(sat, literals, count);
    sat_at_most_one(sat, literals, count);
}

void sat_limit_count(struct sat *sat, const sat_literal *literals, size_t count, int32_t most)
{
    int64_t possible = 0;
    for (size_t index = 0; index < count; index++) {
        possible += literals[index] != SAT_FALSE;
    }
    if (possible <= most) {
        return;
    }

    if (most == 1) {
        sat_at_most_one(sat, literals, count);
    } else {
        SAT_CLAUSE(sat, sat_at_most(sat_count(sat, literals, count, most + 1), most));
    }
}
