/* The encodings are compared with arithmetic on every assignment of a few literals. */
#include "exact/sat/sum.h"
#include "harness/suite.h"

#include <stdlib.h>

enum {
    INPUT_COUNT = 7,
    PIGEON_LIMIT = 12,
};

struct fixture {
    struct arena arena;
    struct sat_budget budget;
    struct sat *sat;
    sat_literal inputs[INPUT_COUNT];
};

static void open_fixture(struct fixture *fixture, uint64_t work)
{
    *fixture = (struct fixture){.budget.limit = work};
    fixture->sat = sat_create(&fixture->arena, &fixture->budget);
    for (int i = 0; i < INPUT_COUNT; i++) {
        fixture->inputs[i] = sat_variable(fixture->sat, i % 3 == 0);
    }
}

static void close_fixture(struct fixture *fixture)
{
    sat_destroy(fixture->sat);
    arena_release(&fixture->arena);
}

/* Whether `claim` can hold when the inputs spell `row`. */
static bool allows(struct fixture *fixture, unsigned row, sat_literal claim)
{
    sat_literal assumptions[INPUT_COUNT + 1] = {[INPUT_COUNT] = claim};
    for (int i = 0; i < INPUT_COUNT; i++) {
        assumptions[i] = row >> i & 1 ? fixture->inputs[i] : -fixture->inputs[i];
    }
    enum sat_answer answer = sat_solve(fixture->sat, assumptions, COUNT_OF(assumptions));
    ck_assert_int_ne(answer, SAT_UNKNOWN);
    return answer == SAT_SATISFIABLE;
}

static sat_literal equals(struct sat *sat, struct sat_integer integer, int32_t value)
{
    return sat_and(sat, sat_at_least(integer, value), sat_at_most(integer, value));
}

START_TEST(a_limit_allows_just_that_many)
{
    struct fixture fixture;
    open_fixture(&fixture, UINT64_MAX);
    sat_limit_count(fixture.sat, fixture.inputs, INPUT_COUNT, _i);
    for (unsigned row = 0; row < 1 << INPUT_COUNT; row++) {
        ck_assert_int_eq(allows(&fixture, row, SAT_TRUE), __builtin_popcount(row) <= _i);
    }
    close_fixture(&fixture);
}
END_TEST

START_TEST(a_count_is_exact_up_to_its_ceiling)
{
    struct fixture fixture;
    open_fixture(&fixture, UINT64_MAX);
    sat_literal literals[INPUT_COUNT + 2] = {SAT_TRUE, SAT_FALSE};
    for (int i = 0; i < INPUT_COUNT; i++) {
        literals[i + 2] = fixture.inputs[i];
    }

    struct sat_integer count = sat_count(fixture.sat, literals, COUNT_OF(literals), 5);
    for (unsigned row = 0; row < 1 << INPUT_COUNT; row++) {
        int32_t expected = (int32_t)min_u64((uint64_t)__builtin_popcount(row) + 1, 5);
        ck_assert(!allows(&fixture, row, -equals(fixture.sat, count, expected)));
        ck_assert(allows(&fixture, row, SAT_TRUE));
    }
    close_fixture(&fixture);
}
END_TEST

START_TEST(precedence_holds_only_under_its_condition)
{
    struct fixture fixture;
    open_fixture(&fixture, UINT64_MAX);
    struct sat_integer earlier = sat_integer(fixture.sat, 1, 5, 0);
    struct sat_integer later = sat_integer(fixture.sat, 0, 6, 0);
    sat_precede(fixture.sat, fixture.inputs[0], earlier, 3, later);

    for (int32_t one = 1; one <= 5; one++) {
        for (int32_t other = 0; other <= 6; other++) {
            sat_literal both = sat_and(fixture.sat, equals(fixture.sat, earlier, one),
                                       equals(fixture.sat, later, other));
            ck_assert(allows(&fixture, 0, both));
            ck_assert_int_eq(allows(&fixture, 1, both), other >= one + 3);
        }
    }
    close_fixture(&fixture);
}
END_TEST

static const uint64_t weights[][INPUT_COUNT] = {
    {1, 1, 1, 1, 1, 1, 1},
    {2, 4, 4, 2, 0, 9, 4},
    {1, 10, 100, 1000, 10000, 100000, UINT64_C(1) << 60},
};

START_TEST(a_bound_on_a_sum_allows_just_the_sums_below_it)
{
    struct fixture fixture;
    open_fixture(&fixture, UINT64_MAX);
    struct sat_sum sum = {0};
    sat_sum_add_integer(fixture.sat, &sum, sat_integer(fixture.sat, 1, 1, 1), 3);
    for (int i = 0; i < INPUT_COUNT; i++) {
        struct sat_integer bit = {.highest = 1, .above = &fixture.inputs[i]};
        sat_sum_add_integer(fixture.sat, &sum, bit, weights[_i][i]);
    }

    for (unsigned row = 0; row < 1 << INPUT_COUNT; row++) {
        uint64_t value = 3;
        for (int i = 0; i < INPUT_COUNT; i++) {
            value += row >> i & 1 ? weights[_i][i] : 0;
        }
        ck_assert(allows(&fixture, row, sat_sum_at_most(fixture.sat, &sum, value)));
        ck_assert(!allows(&fixture, row, sat_sum_at_most(fixture.sat, &sum, value - 1)));
    }
    close_fixture(&fixture);
}
END_TEST

START_TEST(a_sum_with_very_many_values_is_exact_too)
{
    static const uint64_t factors[] = {1, 1009, 70001};
    struct fixture fixture;
    open_fixture(&fixture, UINT64_MAX);
    struct sat_sum sum = {0};
    struct sat_integer integers[COUNT_OF(factors)];
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        integers[i] = sat_integer(fixture.sat, 2, 200, 9);
        sat_sum_add_integer(fixture.sat, &sum, integers[i], factors[i]);
    }

    for (int32_t seed = 1; seed < 40; seed++) {
        sat_literal chosen = SAT_TRUE;
        uint64_t value = 0;
        for (size_t i = 0; i < COUNT_OF(factors); i++) {
            int32_t number = 2 + seed * (int32_t)(37 + 16 * i) % 199;
            chosen = sat_and(fixture.sat, chosen, equals(fixture.sat, integers[i], number));
            value += factors[i] * (uint64_t)number;
        }
        sat_sum_at_most(fixture.sat, &sum, UINT32_MAX);
        for (uint64_t bound = value - 1; bound <= value; bound++) {
            sat_literal fits = sat_sum_at_most(fixture.sat, &sum, bound);
            ck_assert_int_eq(allows(&fixture, 0, sat_and(fixture.sat, chosen, fits)),
                             bound == value);
        }
    }
    close_fixture(&fixture);
}
END_TEST

START_TEST(the_guesses_are_the_first_solution)
{
    struct fixture fixture;
    open_fixture(&fixture, UINT64_MAX);
    sat_limit_count(fixture.sat, fixture.inputs, INPUT_COUNT, 5);
    ck_assert_int_eq(sat_solve(fixture.sat, NULL, 0), SAT_SATISFIABLE);
    for (int i = 0; i < INPUT_COUNT; i++) {
        ck_assert_int_eq(sat_value(fixture.sat, fixture.inputs[i]), i % 3 == 0);
    }
    close_fixture(&fixture);
}
END_TEST

/* One pigeon more than there are holes, which takes exponentially long to refute. */
static enum sat_answer house_pigeons(struct fixture *fixture, size_t holes)
{
    sat_literal tenants[PIGEON_LIMIT][PIGEON_LIMIT + 1];
    for (size_t pigeon = 0; pigeon <= holes; pigeon++) {
        for (size_t hole = 0; hole < holes; hole++) {
            tenants[hole][pigeon] = sat_variable(fixture->sat, false);
            sat_add(fixture->sat, tenants[hole][pigeon]);
        }
        sat_end_clause(fixture->sat);
    }
    for (size_t hole = 0; hole < holes; hole++) {
        sat_at_most_one(fixture->sat, tenants[hole], holes + 1);
    }
    return sat_solve(fixture->sat, NULL, 0);
}

START_TEST(the_budget_ends_a_hard_solve)
{
    struct fixture fixture;
    open_fixture(&fixture, 20000);
    ck_assert_int_eq(house_pigeons(&fixture, PIGEON_LIMIT), SAT_UNKNOWN);
    ck_assert_uint_ge(fixture.budget.spent, 20000);
    ck_assert_uint_lt(fixture.budget.spent, 25000);
    close_fixture(&fixture);
}
END_TEST

static bool stop_at_third_question(void *context)
{
    return ++*(int *)context == 3;
}

START_TEST(a_parent_can_stop_a_solve)
{
    int questions = 0;
    struct sat_budget parent = {
        .limit = UINT64_MAX, .should_stop = stop_at_third_question, .context = &questions};
    struct fixture fixture;
    open_fixture(&fixture, UINT64_MAX);
    fixture.budget.parent = &parent;
    ck_assert_int_eq(house_pigeons(&fixture, PIGEON_LIMIT), SAT_UNKNOWN);
    ck_assert_int_eq(questions, 3);
    close_fixture(&fixture);
}
END_TEST

START_TEST(an_unfinished_formula_gives_no_answer)
{
    struct fixture fixture;
    open_fixture(&fixture, UINT64_MAX);
    fixture.budget.limit = fixture.budget.spent + 1;
    house_pigeons(&fixture, 4);
    fixture.budget.limit = UINT64_MAX;
    ck_assert_int_eq(sat_solve(fixture.sat, NULL, 0), SAT_UNKNOWN);
    close_fixture(&fixture);
}
END_TEST

static uint64_t work_of_a_proof(void)
{
    struct fixture fixture;
    open_fixture(&fixture, UINT64_MAX);
    ck_assert_int_eq(house_pigeons(&fixture, 6), SAT_UNSATISFIABLE);
    close_fixture(&fixture);
    return fixture.budget.spent;
}

START_TEST(the_environment_changes_nothing)
{
    uint64_t work = work_of_a_proof();
    setenv("CADICAL_REVERSE", "1", 1);
    setenv("CADICAL_RESTART", "0", 1);
    setenv("CADICAL_API_TRACE", "/no/such/folder/trace", 1);
    ck_assert_uint_eq(work_of_a_proof(), work);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_limit_allows_just_that_many, 0, INPUT_COUNT + 1);
    tcase_add_test(tests, a_count_is_exact_up_to_its_ceiling);
    tcase_add_test(tests, precedence_holds_only_under_its_condition);
    add_table_test(tests, a_bound_on_a_sum_allows_just_the_sums_below_it, weights);
    tcase_add_test(tests, a_sum_with_very_many_values_is_exact_too);
    tcase_add_test(tests, the_guesses_are_the_first_solution);
    tcase_add_test(tests, the_budget_ends_a_hard_solve);
    tcase_add_test(tests, a_parent_can_stop_a_solve);
    tcase_add_test(tests, an_unfinished_formula_gives_no_answer);
    tcase_add_test(tests, the_environment_changes_nothing);
}
