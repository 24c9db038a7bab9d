/* The run over a file: what it starts from, what it reports, and what it refuses. */
#include "exact/run.h"
#include "exact/search/search.h"
#include "harness/allocation.h"
#include "harness/suite.h"

#define SPILLER                                                                          \
    "spiller:\n\taddi sp, sp, -16\n\tmul a0, a0, a0\n\tsd a0, 8(sp)\n\tmul a0, a1, a1\n" \
    "\tld a1, 8(sp)\n\tsub a0, a0, a1\n\taddi sp, sp, 16\n\tret\n"
#define PAIRS \
    "\tld a2, 0(a0)\n\txor a1, a1, a4\n\tld a3, 8(a0)\n\tadd a1, a1, a2\n\tadd a0, a1, a3\n"
#define PROTECTED "protected:\n" PAIRS "\tcall __stack_chk_fail\n\tret\n"
#define BEST "best:  # as it stands\r\n    sub a0,a0,a1\r\n    ret"

enum {
    AMPLE_BUDGET = 1000000
};

static bool corrupts_solutions;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap dictates these names. */
bool __real_search_routine(struct arena *arena, const struct search_request *request,
                           struct search_result *result);
bool __wrap_search_routine(struct arena *arena, const struct search_request *request,
                           struct search_result *result);

bool __wrap_search_routine(struct arena *arena, const struct search_request *request,
                           struct search_result *result)
{
    bool is_done = __real_search_routine(arena, request, result);
    if (corrupts_solutions) {
        const struct routine_block *block = &result->rewriting.blocks[1];
        ((struct machine_instruction *)block->instructions)[0].decoded.source1 = RISCV_A7;
    }
    return is_done;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static struct exact_request request_for(const char *text, enum objective goal)
{
    static const char source[] = "version 1\ninclude cons-sbr64\n";
    static const struct promises promises = {.for_all = CAIF_FACT_NO_VOLATILE};
    static struct rule_set rules;
    struct diagnostic error;
    ck_assert(rule_set_parse(&rules, source, strlen(source), "test", NULL, &error));
    return (struct exact_request){.text = {"t.s", span_of(text), &rules, &promises, true},
                                  .goal = goal,
                                  .budget = AMPLE_BUDGET};
}

static struct exact_report solve(struct exact_request request)
{
    struct exact_report report = {0};
    struct diagnostic error;
    ck_assert_int_eq(solve_text(&request, &report, &error), CAIF_OK);
    return report;
}

START_TEST(a_spill_disappears_and_the_output_costs_what_was_said)
{
    struct exact_report first = solve(request_for(SPILLER, (enum objective)_i));
    const caif_exact_function *result = &first.functions.items[0].result;
    ck_assert_str_eq(result->name, "spiller");
    ck_assert_int_eq(result->outcome, CAIF_OUTCOME_OPTIMAL);
    ck_assert_uint_lt(result->cost_after, result->cost_before);
    ck_assert_ptr_null(strstr(first.text, "(sp)"));

    struct exact_report second = solve(request_for(first.text, (enum objective)_i));
    ck_assert_uint_eq(second.functions.items[0].result.cost_before, result->cost_after);
    ck_assert_str_eq(second.text, first.text);
    exact_report_clear(&first);
    exact_report_clear(&second);
}

START_TEST(a_packed_pair_may_take_other_registers)
{
    struct exact_report report =
        solve(request_for("f:\n\t#APP\n\tld a3, 0(a2) # caif.pair\n\tld a4, 8(a2)\n\t#NO_APP\n"
                          "\tmv a0, a3\n\tmv a1, a4\n\tret\n",
                          OBJECTIVE_SPEED));
    ck_assert_ptr_nonnull(strstr(report.text, "ld a0, 0(a2)"));
    ck_assert_ptr_nonnull(strstr(report.text, "ld a1, 8(a2)"));
    ck_assert_ptr_null(strstr(report.text, "mv"));
    exact_report_clear(&report);
}

START_TEST(what_is_skipped_or_cannot_improve_stays_byte_for_byte)
{
    struct exact_report report = solve(request_for(PROTECTED BEST, OBJECTIVE_SPEED));
    ck_assert_str_eq(report.text, PROTECTED BEST);
    ck_assert_uint_eq(report.functions.count, 2);
    ck_assert_int_eq(report.functions.items[0].result.outcome, CAIF_OUTCOME_SKIPPED);
    ck_assert_ptr_nonnull(report.functions.items[0].result.reason);
    ck_assert_int_eq(report.functions.items[1].result.outcome, CAIF_OUTCOME_OPTIMAL);
    exact_report_clear(&report);
}

START_TEST(without_a_budget_the_schedulers_result_stands)
{
    struct exact_request request = request_for("f:\n" PAIRS "\tret\n", OBJECTIVE_SPEED);
    request.budget = 0;
    struct exact_report report = solve(request);
    const caif_exact_function *result = &report.functions.items[0].result;
    ck_assert_uint_lt(result->cost_heuristic, result->cost_before);
    ck_assert_uint_le(result->cost_after, result->cost_heuristic);
    ck_assert_ptr_nonnull(strstr(report.text, "0(a0)\n\tld a3, 8(a0)"));
    exact_report_clear(&report);
}

static int note_budget(void *context, const caif_exact_progress *progress)
{
    ((uint64_t *)context)[progress->functions_done] = progress->budget;
    return 0;
}

START_TEST(a_files_budget_goes_mostly_to_its_hot_function)
{
    static const char text[] =
        SPILLER "hot:\n.L1:\n" PAIRS "\tbnez a0, .L1\n\tbnez a1, .L1\n\tret\n" BEST;
    uint64_t budgets[4] = {0};
    struct exact_request request = request_for(text, OBJECTIVE_SPEED);
    request.file_budget = 9000;
    request.callback = note_budget;
    request.context = budgets;

    struct exact_report report = solve(request);
    ck_assert_uint_gt(budgets[0], 0);
    ck_assert_uint_lt(budgets[0], request.file_budget / 3);
    ck_assert_uint_gt(budgets[1], request.file_budget / 2);
    ck_assert_uint_le(report.functions.items[0].result.work + budgets[1], request.file_budget);
    exact_report_clear(&report);
}

START_TEST(a_function_that_is_not_chosen_is_only_scheduled)
{
    struct exact_request request = request_for(PROTECTED SPILLER, OBJECTIVE_SPEED);
    request.chosen = &(struct names){0};
    struct exact_report report = solve(request);
    ck_assert_uint_eq(report.functions.count, 0);
    ck_assert_ptr_nonnull(strstr(report.text, "0(a0)\n\tld a3, 8(a0)"));
    ck_assert_ptr_nonnull(strstr(report.text, SPILLER));
    exact_report_clear(&report);
}

START_TEST(a_wrong_solution_is_refused_with_a_warning)
{
    corrupts_solutions = true;
    struct exact_report report = solve(request_for(SPILLER, OBJECTIVE_SPEED));
    corrupts_solutions = false;

    ck_assert_str_eq(report.text, SPILLER);
    ck_assert_uint_eq(report.refusal_count, 1);
    ck_assert_ptr_nonnull(strstr(report.warnings.items[0], "t.s: the solution for 'spiller'"));
    ck_assert_int_eq(report.functions.items[0].result.outcome, CAIF_OUTCOME_UNCHANGED);
    exact_report_clear(&report);
}

static const char *const texts[] = {"", "# nothing\n", ".data\nx: .word 1\n"};

START_TEST(text_without_code_has_no_function)
{
    struct exact_report report = solve(request_for(texts[_i], OBJECTIVE_SPEED));
    ck_assert_str_eq(report.text, texts[_i]);
    ck_assert_uint_eq(report.functions.count, 0);
    exact_report_clear(&report);
}

START_TEST(every_failed_allocation_is_reported)
{
    struct exact_request request = request_for(SPILLER, OBJECTIVE_SPEED);
    bool has_failed = true;
    for (size_t number = 1; has_failed; number++) {
        struct exact_report report = {0};
        struct diagnostic error;
        allocation_fail_at(number);
        caif_status status = solve_text(&request, &report, &error);
        has_failed = allocation_stop_failing();
        ck_assert(has_failed || number > 1);
        ck_assert_msg(status == (has_failed ? CAIF_ERROR_MEMORY : CAIF_OK), "number %zu", number);
        ck_assert(!has_failed || !report.text);
        exact_report_clear(&report);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_spill_disappears_and_the_output_costs_what_was_said,
                        OBJECTIVE_SPEED, OBJECTIVE_SIZE + 1);
    tcase_add_test(tests, a_packed_pair_may_take_other_registers);
    tcase_add_test(tests, what_is_skipped_or_cannot_improve_stays_byte_for_byte);
    tcase_add_test(tests, without_a_budget_the_schedulers_result_stands);
    tcase_add_test(tests, a_files_budget_goes_mostly_to_its_hot_function);
    tcase_add_test(tests, a_function_that_is_not_chosen_is_only_scheduled);
    tcase_add_test(tests, a_wrong_solution_is_refused_with_a_warning);
    add_table_test(tests, text_without_code_has_no_function, texts);
    tcase_add_test(tests, every_failed_allocation_is_reported);
}
