#include "exact/sat/sat.h"

#include "support/vector.h"

#include <limits.h>
#include <stdlib.h>

#pragma GCC visibility push(hidden)
#include <ccadical.h>
#pragma GCC visibility pop

enum {
    /* CaDiCaL aborts when memory runs out. These keep a formula to a few hundred megabytes. */
    MOST_VARIABLES = 1 << 20,
    MOST_LITERALS = 10 << 20,

    WORK_PER_FORMULA = 100,
    LITERALS_PER_WORK = 6,
    WORK_PER_CONFLICT = 15,
    WORK_PER_POLL = 4, /* CaDiCaL polls every few decisions and steps of simplification. */

    /* Propagation, and so a conflict or a solve, takes longer in a larger formula. */
    LITERALS_PER_CONFLICT_WORK = 4000,
    LITERALS_PER_SOLVE_WORK = 100,

    WORK_BETWEEN_QUESTIONS = 4096,

    ANSWER_SATISFIABLE = 10,
    ANSWER_UNSATISFIABLE = 20,
};

/*
 * CaDiCaL's C interface cannot set a variable's phase, and tries true first. So a literal whose
 * guess is false is the negation of its variable, and the guess is simply the sign.
 */
struct sat {
    CCaDiCaL *solver;
    struct arena *arena;
    struct sat_budget *budget;
    struct sat_budget call; /* That of the running solve. */

    sat_literal last_variable;
    uint64_t clause_count;
    uint64_t literal_count;
    bool abandoned;

    VECTOR(sat_literal) open_clause;
    VECTOR(bool) solution; /* By variable. */
};

/* The build makes this CaDiCaL's getenv. */
char *sat_empty_environment(const char *name);

char *sat_empty_environment(const char *name)
{
    (void)name;
    return NULL;
}

struct sat_budget sat_budget_share(struct sat_budget *parent, uint64_t limit)
{
    return (struct sat_budget){.limit = limit, .parent = parent};
}

void sat_budget_charge(struct sat_budget *budget, uint64_t work)
{
    for (; budget; budget = budget->parent) {
        budget->spent = add_saturating(budget->spent, work);
        if (budget->should_stop && !budget->stopped && budget->spent >= budget->next_question) {
            budget->next_question = add_saturating(budget->spent, WORK_BETWEEN_QUESTIONS);
            budget->stopped = budget->should_stop(budget->context);
        }
    }
}

uint64_t sat_budget_left(const struct sat_budget *budget)
{
    uint64_t left = UINT64_MAX;
    for (; budget; budget = budget->parent) {
        if (budget->stopped || budget->spent >= budget->limit) {
            return 0;
        }
        left = min_u64(left, budget->limit - budget->spent);
    }
    return left;
}

static int poll_budget(void *context)
{
    struct sat *sat = context;
    sat_budget_charge(&sat->call, WORK_PER_POLL);
    return sat_budget_left(&sat->call) == 0;
}

/* Each conflict teaches the solver one clause. */
static void count_conflict(void *context, int *clause) /* NOLINT(readability-non-const-parameter) */
{
    (void)clause;
    struct sat *sat = context;
    sat_budget_charge(&sat->call,
                      WORK_PER_CONFLICT + sat->literal_count / LITERALS_PER_CONFLICT_WORK);
}

struct sat *sat_create(struct arena *arena, struct sat_budget *budget)
{
    struct sat *sat = ARENA_NEW(arena, struct sat, 1);
    if (!sat) {
        return NULL;
    }

    *sat = (struct sat){
        .solver = ccadical_init(), .arena = arena, .budget = budget, .last_variable = SAT_TRUE};
    ccadical_set_option(sat->solver, "quiet", 1);
    ccadical_set_option(sat->solver, "profile", 0); /* It would ask the system for the time. */
    ccadical_set_option(sat->solver, "lucky", 0);   /* It would overwrite the guesses. */
    ccadical_set_terminate(sat->solver, sat, poll_budget);
    ccadical_set_learn(sat->solver, sat, INT_MAX, count_conflict);

    ccadical_add(sat->solver, SAT_TRUE);
    ccadical_add(sat->solver, 0);
    sat_budget_charge(budget, WORK_PER_FORMULA);
    return sat;
}

void sat_destroy(struct sat *sat)
{
    if (sat) {
        ccadical_release(sat->solver);
    }
}

struct arena *sat_arena(const struct sat *sat)
{
    return sat->arena;
}

bool sat_is_abandoned(const struct sat *sat)
{
    return sat->abandoned || sat->arena->exhausted;
}

uint64_t sat_clause_count(const struct sat *sat)
{
    return sat->clause_count;
}

sat_literal sat_variable(struct sat *sat, bool guess)
{
    if (sat->last_variable == MOST_VARIABLES) {
        sat->abandoned = true;
    } else {
        sat->last_variable++;
    }
    return guess ? sat->last_variable : -sat->last_variable;
}

bool sat_guess(sat_literal literal)
{
    return literal > 0;
}

static void charge_literals(struct sat *sat, size_t count)
{
    uint64_t charged = sat->literal_count / LITERALS_PER_WORK;
    sat->literal_count += count;
    sat_budget_charge(sat->budget, sat->literal_count / LITERALS_PER_WORK - charged);
    if (sat->literal_count > MOST_LITERALS || sat_budget_left(sat->budget) == 0) {
        sat->abandoned = true;
    }
}

void sat_clause(struct sat *sat, const sat_literal *literals, size_t count)
{
    if (sat_is_abandoned(sat)) {
        return;
    }
    for (size_t index = 0; index < count; index++) {
        if (literals[index] == SAT_TRUE) {
            return;
        }
    }

    size_t length = 0;
    for (size_t index = 0; index < count; index++) {
        if (literals[index] != SAT_FALSE) {
            ccadical_add(sat->solver, literals[index]);
            length++;
        }
    }
    ccadical_add(sat->solver, 0);
    sat->clause_count++;
    charge_literals(sat, length);
}

void sat_add(struct sat *sat, sat_literal literal)
{
    (void)VECTOR_PUSH(sat->arena, &sat->open_clause, literal);
}

void sat_end_clause(struct sat *sat)
{
    sat_clause(sat, sat->open_clause.items, sat->open_clause.count);
    sat->open_clause.count = 0;
}

sat_literal sat_or(struct sat *sat, sat_literal left, sat_literal right)
{
    if (left == SAT_TRUE || right == SAT_TRUE || left == -right) {
        return SAT_TRUE;
    }
    if (left == SAT_FALSE || left == right) {
        return right;
    }
    if (right == SAT_FALSE) {
        return left;
    }

    sat_literal either = sat_variable(sat, sat_guess(left) || sat_guess(right));
    SAT_CLAUSE(sat, -left, either);
    SAT_CLAUSE(sat, -right, either);
    SAT_CLAUSE(sat, -either, left, right);
    return either;
}

sat_literal sat_and(struct sat *sat, sat_literal left, sat_literal right)
{
    return -sat_or(sat, -left, -right);
}

sat_literal sat_any(struct sat *sat, const sat_literal *literals, size_t count)
{
    sat_literal last_open = SAT_FALSE;
    size_t open_count = 0;
    bool guess = false;
    for (size_t index = 0; index < count; index++) {
        if (literals[index] == SAT_TRUE) {
            return SAT_TRUE;
        }
        if (literals[index] != SAT_FALSE) {
            last_open = literals[index];
            open_count++;
            guess |= sat_guess(literals[index]);
        }
    }
    if (open_count <= 1) {
        return last_open;
    }

    sat_literal *clause = ARENA_NEW(sat->arena, sat_literal, count + 1);
    sat_literal any = sat_variable(sat, guess);
    if (!clause) {
        return any;
    }

    for (size_t index = 0; index < count; index++) {
        SAT_CLAUSE(sat, -literals[index], any);
        clause[index] = literals[index];
    }
    clause[count] = -any;
    sat_clause(sat, clause, count + 1);
    return any;
}

/* CaDiCaL forgets its solution at the next change. */
static bool keep_solution(struct sat *sat)
{
    while (sat->solution.count <= (size_t)sat->last_variable) {
        bool has_grown = VECTOR_PUSH(sat->arena, &sat->solution, false);
        if (!has_grown) {
            return false;
        }
    }

    for (sat_literal variable = 1; variable <= sat->last_variable; variable++) {
        sat->solution.items[variable] = ccadical_val(sat->solver, variable) > 0;
    }
    return true;
}

enum sat_answer sat_solve_within(struct sat *sat, const sat_literal *assumptions, size_t count,
                                 uint64_t work)
{
    sat->call = sat_budget_share(sat->budget, work);
    if (sat_is_abandoned(sat) || sat_budget_left(&sat->call) == 0) {
        return SAT_UNKNOWN;
    }

    sat_budget_charge(sat->budget, 1 + sat->literal_count / LITERALS_PER_SOLVE_WORK);
    for (size_t index = 0; index < count; index++) {
        ccadical_assume(sat->solver, assumptions[index]);
    }

    switch (ccadical_solve(sat->solver)) {
    case ANSWER_SATISFIABLE:
        return keep_solution(sat) ? SAT_SATISFIABLE : SAT_UNKNOWN;
    case ANSWER_UNSATISFIABLE:
        return SAT_UNSATISFIABLE;
    default:
        return SAT_UNKNOWN;
    }
}

enum sat_answer sat_solve(struct sat *sat, const sat_literal *assumptions, size_t count)
{
    return sat_solve_within(sat, assumptions, count, UINT64_MAX);
}

bool sat_value(const struct sat *sat, sat_literal literal)
{
    size_t variable = (size_t)abs(literal);
    bool value =
        variable == SAT_TRUE || (variable < sat->solution.count && sat->solution.items[variable]);
    return value == (literal > 0);
}
