/* caif/exact.h: arguments, failures, and what outlasts a run. */
#include <caif/exact.h>
#include <string.h>

#include "harness/allocation.h"
#include "harness/suite.h"

static const char moves[] = ".globl f\nf:\n\tmv a2, a0\n\taddi a0, a2, 1\n\tret\n";

static caif_assembly *assembly;
static caif_exact *exact;

static void create_solver(void)
{
    caif_options *options;
    ck_assert_int_eq(caif_options_create(&options), CAIF_OK);
    ck_assert_int_eq(caif_options_set(options, "remarks", "on"), CAIF_OK);
    ck_assert_int_eq(caif_assembly_create(options, &assembly), CAIF_OK);
    ck_assert_int_eq(caif_exact_create(assembly, &exact), CAIF_OK);
    caif_options_destroy(options);
}

static void destroy_solver(void)
{
    caif_exact_destroy(exact);
    caif_assembly_destroy(assembly);
}

static caif_status solve(const char *text)
{
    return caif_exact_solve(exact, "in.s", text, strlen(text));
}

static void assert_no_result(void)
{
    caif_exact_function function = {.size = sizeof function};
    ck_assert_int_eq(caif_exact_get_function(exact, 0, &function), CAIF_ERROR_ARGUMENT);
    ck_assert_str_eq(caif_exact_text(exact, NULL), "");
    ck_assert_str_eq(caif_exact_remarks(exact), "");
}

START_TEST(results_outlast_the_input_and_end_where_they_say)
{
    char text[sizeof moves];
    ck_assert_int_eq(solve(memcpy(text, moves, sizeof text)), CAIF_OK);
    memset(text, '?', sizeof text);

    caif_exact_function function = {.size = sizeof function};
    caif_exact_block block = {.size = sizeof block};
    ck_assert_int_eq(caif_exact_get_function(exact, 0, &function), CAIF_OK);
    ck_assert_str_eq(function.name, "f");
    ck_assert_str_eq(caif_outcome_name(function.outcome), "optimal");
    ck_assert_uint_eq(function.block_count, 1);
    ck_assert_int_eq(caif_exact_get_block(exact, 0, 0, &block), CAIF_OK);
    ck_assert_uint_eq(block.weight * block.cost_after, function.cost_after);

    ck_assert_int_eq(caif_exact_get_block(exact, 0, 1, &block), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_exact_get_function(exact, 1, &function), CAIF_ERROR_ARGUMENT);
    function.size--;
    ck_assert_int_eq(caif_exact_get_function(exact, 0, &function), CAIF_ERROR_ARGUMENT);
}
END_TEST

START_TEST(a_failure_names_its_cause_and_leaves_no_result)
{
    ck_assert_int_eq(solve(moves), CAIF_OK);
    ck_assert_int_eq(solve(caif_exact_text(exact, NULL)), CAIF_ERROR_ARGUMENT);
    assert_no_result();

    ck_assert_int_eq(solve("\nmovl %edi, %eax"), CAIF_ERROR_INVALID_ASSEMBLY);
    ck_assert_str_eq(caif_exact_error(exact), "in.s:2: not RISC-V assembly: 'movl %edi, %eax'");
    ck_assert_int_eq(caif_exact_add_runs(exact, "f", NULL, 1), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_exact_solve(exact, "in.s", NULL, 0), CAIF_OK);

    caif_exact *orphan = exact;
    ck_assert_int_eq(caif_exact_create(NULL, &orphan), CAIF_ERROR_ARGUMENT);
    ck_assert_ptr_null(orphan);
}
END_TEST

START_TEST(any_allocation_may_fail)
{
    for (size_t number = 1;; number++) {
        allocation_fail_at(number);
        caif_status status = solve(moves);
        if (!allocation_stop_failing()) {
            ck_assert_uint_gt(number, 1);
            break;
        }
        ck_assert_int_eq(status, CAIF_ERROR_MEMORY);
        assert_no_result();
    }
    ck_assert_ptr_null(strstr(caif_exact_text(exact, NULL), "mv"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, create_solver, destroy_solver);
    tcase_add_test(tests, results_outlast_the_input_and_end_where_they_say);
    tcase_add_test(tests, a_failure_names_its_cause_and_leaves_no_result);
    tcase_add_test(tests, any_allocation_may_fail);
}
