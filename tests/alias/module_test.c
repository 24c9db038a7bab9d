/* How the analyses of the whole module reach queries, hoisting, plans and the optimizer. */
#include "fuse/outcome.h"
#include "harness/allocation.h"

/* The tail can rise only if `between` leaves its memory alone, as the only caller sees to. */
#define KERNEL(between)                                                                   \
    "@a = internal global [64 x i64] zeroinitializer "                                    \
    "@b = internal global [64 x i64] zeroinitializer "                                    \
    "define internal i64 @kernel(ptr %p, ptr %q) { %head = load i64, ptr %p " between " " \
    "  %next = getelementptr i8, ptr %p, i64 8  %tail = load i64, ptr %next "             \
    "  %sum = add i64 %head, %tail  ret i64 %sum } "                                      \
    "define i64 @caller() { %x = call i64 @kernel(ptr @a, ptr @b)  ret i64 %x } "

#define STORE "store i64 0, ptr %q, !between !{}"

/* LLVM gives a function that writes in a loop no `willreturn`. */
#define FILL(promise, more)                                                                \
    "define internal void @fill(ptr %to) " promise " { entry: br label %loop "             \
    "loop: %i = phi i64 [0, %entry], [%next, %loop] "                                      \
    "  %at = getelementptr i64, ptr %to, i64 %i  %old = load i64, ptr %at "                \
    "  store i64 0, ptr %at " more "  %next = add i64 %i, 1  %done = icmp eq i64 %old, 0 " \
    "  br i1 %done, label %exit, label %loop exit: ret void } "

#define CALL(pointer) KERNEL("call void @fill(ptr " pointer "), !between !{}")

static const struct {
    const char *source;
    const char *switched_off;
    caif_reason expected;
} moves[] = {
    {KERNEL(STORE), NULL, CAIF_REASON_NONE},
    {KERNEL(STORE), "points_to", CAIF_REASON_TAIL_CONFLICT},
    {KERNEL(STORE) "@escape = global ptr @kernel", NULL, CAIF_REASON_TAIL_CONFLICT},
    {CALL("%q") FILL("mustprogress", ""), NULL, CAIF_REASON_NONE},
    {CALL("%q") FILL("mustprogress", ""), "mod_ref", CAIF_REASON_MAY_NOT_RETURN},
    {CALL("%p") FILL("mustprogress", ""), NULL, CAIF_REASON_TAIL_CONFLICT},
    {CALL("%q") FILL("", ""), NULL, CAIF_REASON_MAY_NOT_RETURN},
    {CALL("%q") FILL("mustprogress", "call void @leave()") "declare void @leave()", NULL,
     CAIF_REASON_MAY_NOT_RETURN},
    {CALL("%q") FILL("willreturn nounwind", "fence acquire"), NULL, CAIF_REASON_TAIL_CONFLICT},
};

START_TEST(a_tail_crosses_what_the_module_shows_to_be_harmless)
{
    LLVMModuleRef module = ir_parse(moves[_i].source);
    caif_options *options = options_with(moves[_i].switched_off, "off");
    caif_hoist *hoist;
    ck_assert_int_eq(caif_hoist_create(module, options, &hoist), CAIF_OK);

    caif_verdict verdict = {.size = sizeof verdict};
    LLVMValueRef head = ir_find(module, "head");
    LLVMValueRef tail = ir_find(module, "tail");
    ck_assert_int_eq(caif_hoist_apply(hoist, head, tail, &verdict), CAIF_OK);
    ck_assert_int_eq(verdict.reason, moves[_i].expected);
    ck_assert_int_eq(LLVMGetNextInstruction(head) == tail, verdict.reason == CAIF_REASON_NONE);

    caif_hoist_destroy(hoist);
    caif_options_destroy(options);
    ir_dispose(module);
}

/* Makes %q point to what the tail loads. */
static void make_arguments_alias(LLVMModuleRef module)
{
    LLVMTypeRef word = LLVMInt64TypeInContext(LLVMGetModuleContext(module));
    LLVMValueRef one = LLVMConstInt(word, 1, false);
    LLVMSetOperand(ir_find(module, "x"), 1, LLVMConstGEP2(word, ir_find(module, "a"), &one, 1));
}

static const char *source_of_answer(caif_alias *alias, LLVMModuleRef module)
{
    caif_mod_ref effect;
    ck_assert_int_eq(caif_alias_mod_ref(alias, ir_find_instruction(module, "between"),
                                        ir_find(module, "tail"), &effect),
                     CAIF_OK);
    return effect == CAIF_MOD_REF_NONE ? caif_analysis_name(caif_alias_source(alias)) : "";
}

START_TEST(a_query_sees_the_module_anew_once_invalidated)
{
    LLVMModuleRef module = ir_parse(_i ? CALL("%q") FILL("", "") : KERNEL(STORE));
    caif_alias *alias;
    ck_assert_int_eq(caif_alias_create(module, NULL, &alias), CAIF_OK);
    ck_assert_str_eq(source_of_answer(alias, module), _i ? "summaries" : "points-to");

    make_arguments_alias(module);
    caif_alias_invalidate(alias);
    ck_assert_str_eq(source_of_answer(alias, module), "");
    caif_alias_destroy(alias);
    ir_dispose(module);
}

START_TEST(the_optimizer_names_the_analysis_and_leaves_no_trace_of_it)
{
    struct outcome outcome = optimize(
        ir_parse(_i ? CALL("%q") FILL("mustprogress", "") : KERNEL(STORE)), "level", "paper");
    assert_contains(outcome.remarks,
                    _i ? "Analysis:        'summaries'" : "Analysis:        'points-to'");
    assert_lacks(outcome.after, "caif.points");
    outcome_release(&outcome);
}

START_TEST(the_copies_of_an_unrolled_loop_keep_their_answers)
{
    static const char source[] =
        "@a = internal global [64 x i64] zeroinitializer "
        "@b = internal global [64 x i64] zeroinitializer "
        "define internal void @copy(ptr %to, ptr %from, i64 %n) { entry: br label %loop "
        "loop: %i = phi i64 [0, %entry], [%next, %loop] "
        "  %source = getelementptr i64, ptr %from, i64 %i  %v = load i64, ptr %source "
        "  %target = getelementptr i64, ptr %to, i64 %i  store i64 %v, ptr %target "
        "  %next = add i64 %i, 1  %done = icmp eq i64 %next, %n "
        "  br i1 %done, label %exit, label %loop exit: ret void } "
        "define void @caller(i64 %n) { call void @copy(ptr @a, ptr @b, i64 %n)  ret void }";

    struct outcome outcome = optimize(ir_parse(source), "level", "paper");
    ck_assert_uint_eq(outcome.counts.pairs_packed, 2);
    outcome_release(&outcome);
}

START_TEST(a_spent_budget_gives_one_remark_and_no_answer)
{
    struct outcome outcome = optimize(ir_parse(KERNEL(STORE)), "analysis_budget", "0");
    ck_assert_uint_eq(count_in(outcome.remarks, "NotAnalyzed"), 1);
    assert_contains(strstr(outcome.remarks, "NotAnalyzed"), "analysis-budget");
    assert_lacks(outcome.remarks, "Analysis:");
    outcome_release(&outcome);
}

START_TEST(a_tag_in_the_input_is_not_believed)
{
    struct outcome outcome =
        optimize(ir_parse("define i64 @f(ptr %p, ptr %q) { %head = load i64, ptr %p "
                          "  store i64 %head, ptr %q, !caif.points !{!\"junk\"} "
                          "  %next = getelementptr i8, ptr %p, i64 8 "
                          "  %tail = load i64, ptr %next, !caif.points !{i32 -1}  ret i64 %tail }"),
                 "points_to", _i ? "on" : "off");
    ck_assert_uint_eq(outcome.counts.pairs_missed, 1);
    outcome_release(&outcome);
}

START_TEST(a_function_run_assumes_nothing_of_callers_that_may_yet_be_added)
{
    LLVMModuleRef module = ir_parse(KERNEL(STORE));
    caif_options *options = options_with("level", "paper");
    caif_optimizer *optimizer;
    ck_assert_int_eq(caif_optimizer_create(options, &optimizer), CAIF_OK);

    ck_assert_int_eq(caif_optimizer_run_function(optimizer, ir_find(module, "kernel")), CAIF_OK);
    assert_contains(caif_optimizer_remarks(optimizer), "tail-conflict");
    caif_optimizer_destroy(optimizer);
    caif_options_destroy(options);
    ir_dispose(module);
}

static caif_step first_step(caif_plan *plan)
{
    caif_step step = {.size = sizeof step};
    ck_assert_int_eq(caif_plan_get_step(plan, 0, &step), CAIF_OK);
    return step;
}

START_TEST(a_plan_uses_the_module_as_it_was_last_analyzed)
{
    LLVMModuleRef module = ir_parse(KERNEL(STORE));
    caif_options *options = options_with("level", "paper");
    caif_plan *plan;
    ck_assert_int_eq(caif_plan_create(module, options, &plan), CAIF_OK);
    ck_assert_int_eq(caif_plan_build(plan, ir_find(module, "kernel")), CAIF_OK);
    ck_assert_int_eq(first_step(plan).action, CAIF_ACTION_LEAVE);

    ck_assert_int_eq(caif_plan_analyze_module(plan), CAIF_OK);
    ck_assert_int_eq(caif_plan_build(plan, ir_find(module, "kernel")), CAIF_OK);
    ck_assert_int_ne(first_step(plan).action, CAIF_ACTION_LEAVE);

    if (_i) {
        make_arguments_alias(module);
        ck_assert_int_eq(caif_plan_analyze_module(plan), CAIF_OK);
    }
    ck_assert_int_eq(caif_plan_apply(plan), CAIF_OK);
    ck_assert_int_eq(first_step(plan).action == CAIF_ACTION_LEAVE, _i);
    caif_plan_destroy(plan);
    caif_options_destroy(options);
    ir_dispose(module);
}

START_TEST(a_query_recovers_from_each_failed_allocation)
{
    LLVMModuleRef module = ir_parse(CALL("%q") FILL("", ""));
    LLVMValueRef call = ir_find_instruction(module, "between");
    LLVMValueRef tail = ir_find(module, "tail");
    size_t failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed) {
        caif_alias *alias;
        caif_mod_ref effect;
        ck_assert_int_eq(caif_alias_create(module, NULL, &alias), CAIF_OK);
        allocation_fail_at(failures + 1);
        caif_status status = caif_alias_mod_ref(alias, call, tail, &effect);
        has_failed = allocation_stop_failing();

        ck_assert_int_eq(status, has_failed ? CAIF_ERROR_MEMORY : CAIF_OK);
        ck_assert_str_eq(source_of_answer(alias, module), "summaries");
        caif_alias_destroy(alias);
    }
    ck_assert_uint_gt(failures, 2);
    ir_dispose(module);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_tail_crosses_what_the_module_shows_to_be_harmless, moves);
    tcase_add_loop_test(tests, a_query_sees_the_module_anew_once_invalidated, 0, 2);
    tcase_add_loop_test(tests, the_optimizer_names_the_analysis_and_leaves_no_trace_of_it, 0, 2);
    tcase_add_test(tests, the_copies_of_an_unrolled_loop_keep_their_answers);
    tcase_add_test(tests, a_spent_budget_gives_one_remark_and_no_answer);
    tcase_add_loop_test(tests, a_tag_in_the_input_is_not_believed, 0, 2);
    tcase_add_test(tests, a_function_run_assumes_nothing_of_callers_that_may_yet_be_added);
    tcase_add_loop_test(tests, a_plan_uses_the_module_as_it_was_last_analyzed, 0, 2);
    tcase_add_test(tests, a_query_recovers_from_each_failed_allocation);
}
