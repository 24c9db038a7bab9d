/*
 * Boolean formulas, solved by CaDiCaL under a budget.
 *
 * Building never fails on the spot. A formula that outgrows its limit, its budget or memory is
 * *abandoned*: it takes no more clauses, and every solve says SAT_UNKNOWN.
 */
#ifndef EXACT_SAT_SAT_H
#define EXACT_SAT_SAT_H

#include "support/arena.h"

/* Its negation is `-literal`. The two constants may stand wherever a literal may. */
typedef int32_t sat_literal;

enum {
    SAT_TRUE = 1,
    SAT_FALSE = -1,
};

/*
 * Work is counted from the clauses built and the solver's conflicts and decisions, so it is the
 * same on every run and machine. A unit takes roughly a microsecond.
 */
struct sat_budget {
    uint64_t limit;
    uint64_t spent; /* It may pass the limit by a little. */

    struct sat_budget *parent; /* Optional. It is charged as well, and its end is this one's. */

    /* Optional, for a clock or a user. It is asked every few thousand units. */
    bool (*should_stop)(void *context);
    void *context;
    uint64_t next_question; /* In terms of `spent`. */
    bool stopped;
};

/* A part of `parent` that holds at most `limit`. */
struct sat_budget sat_budget_share(struct sat_budget *parent, uint64_t limit);

void sat_budget_charge(struct sat_budget *budget, uint64_t work);

/* Zero once it or a parent is spent or stopped. */
uint64_t sat_budget_left(const struct sat_budget *budget);

enum sat_answer {
    SAT_UNKNOWN,
    SAT_SATISFIABLE,
    SAT_UNSATISFIABLE,
};

struct sat;

/* NULL if the arena is exhausted. The arena and the budget must outlive the formula. */
struct sat *sat_create(struct arena *arena, struct sat_budget *budget);

/* Accepts NULL. Call it before the arena is released. */
void sat_destroy(struct sat *sat);

struct arena *sat_arena(const struct sat *sat);
bool sat_is_abandoned(const struct sat *sat);
uint64_t sat_clause_count(const struct sat *sat);

static inline sat_literal sat_constant(bool value)
{
    return value ? SAT_TRUE : SAT_FALSE;
}

/* A new variable. The solver tries `guess` first, so a known solution makes a good start. */
sat_literal sat_variable(struct sat *sat, bool guess);

/* The guess of a literal's variable, with the literal's sign. */
bool sat_guess(sat_literal literal);

void sat_clause(struct sat *sat, const sat_literal *literals, size_t count);

#define SAT_CLAUSE(sat, ...)                            \
    sat_clause(sat, (const sat_literal[]){__VA_ARGS__}, \
               sizeof((const sat_literal[]){__VA_ARGS__}) / sizeof(sat_literal))

/* A clause built piece by piece. There is one at a time, but whole clauses may come between. */
void sat_add(struct sat *sat, sat_literal literal);
void sat_end_clause(struct sat *sat);

/* Literals that are equivalent to their definitions. Constants fold. */
sat_literal sat_and(struct sat *sat, sat_literal left, sat_literal right);
sat_literal sat_or(struct sat *sat, sat_literal left, sat_literal right);
sat_literal sat_any(struct sat *sat, const sat_literal *literals, size_t count);

/* The assumptions hold for this call only. Clauses may be added between calls. */
enum sat_answer sat_solve(struct sat *sat, const sat_literal *assumptions, size_t count);

/* The same, but it gives up after `work` units, and may be called again. */
enum sat_answer sat_solve_within(struct sat *sat, const sat_literal *assumptions, size_t count,
                                 uint64_t work);

/* In the last solution found. It stays valid while clauses are added and later solves fail. */
bool sat_value(const struct sat *sat, sat_literal literal);

#endif
