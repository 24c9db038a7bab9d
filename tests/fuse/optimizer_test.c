/* The one call: its scope, its report, bad input, and failing allocations. */
#include "harness/allocation.h"
#include "outcome.h"

#define COPY_LOOP(name)                                                                  \
    "define void @" name "(ptr noalias %to, ptr %from, i64 %n) { entry: br label %loop " \
    "loop: %i = phi i64 [0, %entry], [%next, %loop] "                                    \
    "  %source = getelementptr i64, ptr %from, i64 %i  %v = load i64, ptr %source "      \
    "  %target = getelementptr i64, ptr %to, i64 %i  store i64 %v, ptr %target "         \
    "  %next = add i64 %i, 1  %done = icmp eq i64 %next, %n "                            \
    "  br i1 %done, label %exit, label %loop "                                           \
    "exit: ret void } "

static const char source[] = COPY_LOOP("first") COPY_LOOP("second") "declare void @elsewhere()";

static void assert_counts(const caif_optimizer *optimizer, uint64_t loops, uint64_t pairs)
{
    caif_counts counts = {.size = sizeof counts};
    ck_assert_int_eq(caif_optimizer_get_counts(optimizer, &counts), CAIF_OK);
    ck_assert_uint_eq(counts.loops_unrolled, loops);
    ck_assert_uint_eq(counts.pairs_packed, pairs);
    ck_assert_uint_eq(counts.pairs_clustered + counts.pairs_missed, 0);
}

START_TEST(a_module_run_covers_every_function_and_repeats_exactly)
{
    struct outcome outcome = optimize(ir_parse(source), "unroll_factor", "2");
    struct outcome again = optimize(ir_parse(source), "unroll_factor", "2");
    assert_counts(outcome.optimizer, 2, 4);
    ck_assert(strcmp(outcome.after, again.after) == 0 &&
              strcmp(outcome.remarks, again.remarks) == 0);
    outcome_release(&outcome);
    outcome_release(&again);
}

/* By LLVM's default layout, the fields would lie at 4 and 12. */
START_TEST(a_module_without_a_data_layout_gets_that_of_its_triple)
{
    LLVMModuleRef module =
        ir_parse("target datalayout = \"\" target triple = \"riscv64-unknown-linux-gnu\" "
                 "define i64 @f(ptr %p) { "
                 "%first = getelementptr {i32, i64, i64}, ptr %p, i32 0, i32 1 "
                 "%second = getelementptr {i32, i64, i64}, ptr %p, i32 0, i32 2 "
                 "%a = load i64, ptr %first, align 8  %b = load i64, ptr %second, align 8 "
                 "%sum = add i64 %a, %b  ret i64 %sum }");
    struct outcome outcome = optimize(module, "cost_model", "off");
    assert_contains(outcome.after, "%p, i64 8, i64 16)");
    outcome_release(&outcome);
}

START_TEST(a_function_run_leaves_the_others_as_they_were)
{
    LLVMModuleRef module = ir_parse(source);
    char *before = LLVMPrintValueToString(ir_find(module, "second"));
    caif_optimizer *optimizer;
    caif_options *options = options_with("unroll_factor", "2");
    ck_assert_int_eq(caif_options_set(options, "remarks", "off"), CAIF_OK);
    ck_assert_int_eq(caif_optimizer_create(options, &optimizer), CAIF_OK);
    caif_options_destroy(options);

    ck_assert_int_eq(caif_optimizer_run_function(optimizer, ir_find(module, "first")), CAIF_OK);
    assert_counts(optimizer, 1, 2);
    ck_assert_str_eq(caif_optimizer_remarks(optimizer), "");
    ck_assert_int_eq(caif_optimizer_run_function(optimizer, ir_find(module, "elsewhere")), CAIF_OK);
    assert_counts(optimizer, 0, 0);

    char *after = LLVMPrintValueToString(ir_find(module, "second"));
    ck_assert_str_eq(after, before);
    LLVMDisposeMessage(before);
    LLVMDisposeMessage(after);
    caif_optimizer_destroy(optimizer);
    ir_dispose(module);
}

START_TEST(invalid_input_gets_the_verifiers_message_and_stays_untouched)
{
    LLVMModuleRef module = ir_parse(source);
    LLVMSetOperand(ir_find(module, "source"), 1, ir_find(module, "next"));
    caif_optimizer *optimizer;
    ck_assert_int_eq(caif_optimizer_create(NULL, &optimizer), CAIF_OK);

    ck_assert_int_eq(_i ? caif_optimizer_run(optimizer, module)
                        : caif_optimizer_run_function(optimizer, ir_find(module, "first")),
                     CAIF_ERROR_INVALID_IR);
    assert_contains(caif_optimizer_error(optimizer), "Instruction does not dominate all uses");
    ck_assert_uint_eq(LLVMCountBasicBlocks(ir_find(module, "second")), 3);

    ck_assert_int_eq(caif_optimizer_run(optimizer, NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_optimizer_run_function(optimizer, ir_find(module, "v")),
                     CAIF_ERROR_ARGUMENT);
    caif_optimizer_destroy(optimizer);
    ir_dispose(module);
}

static caif_status optimize_all(LLVMModuleRef module, const caif_options *options)
{
    caif_optimizer *optimizer;
    caif_status status = caif_optimizer_create(options, &optimizer);
    status = status == CAIF_OK ? caif_optimizer_run(optimizer, module) : status;
    caif_optimizer_destroy(optimizer);
    return status;
}

/* One loop is enough, and the time grows with the square of the allocations. */
START_TEST(each_failed_allocation_is_reported_and_leaves_a_valid_module)
{
    caif_options *options = options_with(NULL, NULL);
    size_t failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed) {
        LLVMModuleRef module = ir_parse(COPY_LOOP("only") "declare void @elsewhere()");
        allocation_fail_at(failures + 1);
        caif_status status = optimize_all(module, options);
        has_failed = allocation_stop_failing();

        ck_assert_int_eq(status, has_failed ? CAIF_ERROR_MEMORY : CAIF_OK);
        ir_verify(module);
        ir_dispose(module);
    }
    ck_assert_uint_gt(failures, 10);
    caif_options_destroy(options);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_module_run_covers_every_function_and_repeats_exactly);
    tcase_add_test(tests, a_module_without_a_data_layout_gets_that_of_its_triple);
    tcase_add_test(tests, a_function_run_leaves_the_others_as_they_were);
    tcase_add_loop_test(tests, invalid_input_gets_the_verifiers_message_and_stays_untouched, 0, 2);
    tcase_add_test(tests, each_failed_allocation_is_reported_and_leaves_a_valid_module);
}
