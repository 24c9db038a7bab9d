/* Which loops are unrolled. unrolled_code_test.py runs the results. */
#include "outcome.h"

struct shape {
    const char *attributes;
    const char *body;
    const char *test; /* Defines %more. */
    const char *hint;
    const char *reason;
};

#define STORE "store i64 %i, ptr %at"
#define UNTIL_N "%more = icmp ne i64 %next, %n"
#define NO_HINT "\"llvm.loop.mustprogress\""

/* The loop has five instructions besides its body. */
static LLVMModuleRef parse(const struct shape *shape)
{
    return ir_parse_format(
        "declare void @convergent() convergent "
        "declare void @llvm.experimental.noalias.scope.decl(metadata) "
        "define void @f(ptr %%p, i64 %%n, i1 %%flag) %s { entry: br label %%loop "
        "loop: %%i = phi i64 [0, %%entry], [%%next, %%%s] "
        "  %%at = getelementptr i64, ptr %%p, i64 %%i  %s "
        "  %%next = add i64 %%i, 1  %s  br i1 %%more, label %%loop, label %%exit, !llvm.loop !0 "
        "exit: ret void } "
        "!0 = distinct !{!0, !{!%s}}  !1 = distinct !{!1, !2}  !2 = distinct !{!2}",
        shape->attributes, strstr(shape->body, "latch:") ? "latch" : "loop", shape->body,
        shape->test, shape->hint);
}

static const struct shape plain = {"", STORE, UNTIL_N, NO_HINT, NULL};

static const struct shape refused[] = {
    {"optsize", STORE, UNTIL_N, NO_HINT, "'optsize'"},
    {"minsize", STORE, UNTIL_N, NO_HINT, "'optsize'"},
    {"noinline optnone", STORE, UNTIL_N, NO_HINT, "'optnone'"},
    {"", STORE, UNTIL_N, "\"llvm.loop.unroll.disable\"", "'loop-hint'"},
    {"", STORE, UNTIL_N, "\"llvm.loop.unroll.runtime.disable\"", "'loop-hint'"},
    {"", STORE, UNTIL_N, "\"llvm.loop.unroll.count\", i32 1", "'loop-hint'"},
    {"", STORE, UNTIL_N, "\"llvm.loop.disable_nonforced\"", "'loop-hint'"},
    {"", "call void @f(ptr %at, i64 0, i1 0)", UNTIL_N, NO_HINT, "'loop-no-access'"},
    {"", STORE " call void @convergent()", UNTIL_N, NO_HINT, "'loop-not-copyable'"},
    {"", STORE " call void asm \"label:\", \"\"()", UNTIL_N, NO_HINT, "'loop-not-copyable'"},
    {"", STORE " call void @llvm.experimental.noalias.scope.decl(metadata !{!1})", UNTIL_N, NO_HINT,
     "'loop-not-copyable'"},
    {"", STORE " br label %latch  latch: store ptr blockaddress(@f, %latch), ptr %p", UNTIL_N,
     NO_HINT, "'loop-not-copyable'"},
    {"", STORE " br i1 %flag, label %exit, label %latch  latch:", UNTIL_N, NO_HINT,
     "'loop-not-counted'"},
    {"", "%v = load i64, ptr %at", "%more = icmp ne i64 %next, %v", NO_HINT, "'loop-not-counted'"},
    /* With the largest bound, this counter wraps and goes on. */
    {"", STORE, "%more = icmp ule i64 %next, %n", NO_HINT, "'loop-not-counted'"},
    {"", STORE, "%more = icmp sle i64 %next, %n", NO_HINT, "'loop-not-counted'"},
    {"", STORE, "%more = icmp sgt i64 %next, %n", NO_HINT, "'loop-not-counted'"},
};

START_TEST(a_refused_loop_stays_exactly_as_it_was)
{
    struct outcome outcome = optimize(parse(&refused[_i]), NULL, NULL);
    ck_assert_str_eq(outcome.after, outcome.before);
    assert_contains(outcome.remarks, refused[_i].reason);
    outcome_release(&outcome);
}

static const struct {
    const char *name;
    const char *value;
    uint64_t unrolled;
} settings[] = {
    {"unroll_limit", "7", 1},
    {"unroll_limit", "6", 0},
    {"unroll", "off", 0},
    {"level", "off", 0},
};

START_TEST(options_limit_the_unrolling_of_a_six_instruction_loop)
{
    struct outcome outcome = optimize(parse(&plain), settings[_i].name, settings[_i].value);
    ck_assert_uint_eq(outcome.counts.loops_unrolled, settings[_i].unrolled);
    ck_assert_uint_eq(outcome.counts.pairs_packed, settings[_i].unrolled);
    outcome_release(&outcome);
}

START_TEST(an_unrolled_loop_keeps_its_hints_and_is_not_unrolled_again)
{
    struct outcome outcome = optimize(parse(&plain), "pack", "off");
    assert_contains(outcome.after, "!0 = distinct !{!0, !1, !2}");
    assert_contains(outcome.after, NO_HINT);

    ck_assert_int_eq(caif_optimizer_run(outcome.optimizer, outcome.module), CAIF_OK);
    assert_contains(caif_optimizer_remarks(outcome.optimizer), "'loop-hint'");
    outcome_release(&outcome);
}

START_TEST(a_known_even_trip_count_needs_no_peeled_iteration)
{
    struct shape shape = {"", STORE, "%more = icmp ne i64 %next, 100", NO_HINT, NULL};
    struct outcome outcome = optimize(parse(&shape), NULL, NULL);
    ck_assert_uint_eq(outcome.counts.pairs_packed, 1);
    ck_assert_ptr_null(strstr(outcome.after, " store "));
    outcome_release(&outcome);
}

/* A bound of 2^61 + 2 gives the same end address as one of 2, and the call may end the loop. */
START_TEST(a_loop_that_may_be_cut_short_keeps_its_counter)
{
    struct shape shape = {"", STORE " call void @f(ptr %p, i64 0, i1 0)", UNTIL_N, NO_HINT, NULL};
    struct outcome outcome = optimize(parse(&shape), NULL, NULL);
    ck_assert_uint_eq(outcome.counts.loops_unrolled, 1);
    assert_contains(outcome.after, "br i1 %more");
    outcome_release(&outcome);
}

/* The cycle has two entries, so it is no inner loop, but it may never reach the latch. */
START_TEST(a_loop_that_may_spin_inside_keeps_its_counter)
{
    struct shape shape = {"",
                          STORE " br i1 %flag, label %left, label %right  left: br label %right "
                                "right: br i1 %flag, label %left, label %latch  latch:",
                          UNTIL_N, NO_HINT, NULL};
    struct outcome outcome = optimize(parse(&shape), NULL, NULL);
    ck_assert_uint_eq(outcome.counts.loops_unrolled, 1);
    assert_contains(outcome.after, "br i1 %more");
    outcome_release(&outcome);
}

/* With a stride, the address after the last iteration may lie well outside the object. */
START_TEST(the_end_address_is_not_promised_to_be_in_bounds)
{
    struct shape shape = {
        "", "%row = getelementptr inbounds [4 x i64], ptr %p, i64 %i  store i64 %i, ptr %row",
        UNTIL_N, NO_HINT, NULL};
    struct outcome outcome = optimize(parse(&shape), NULL, NULL);
    assert_contains(outcome.after, "getelementptr [4 x i64], ptr %p, i64 %n");
    outcome_release(&outcome);
}

/* The second load passes the first store by its type. The back end must not move a store so. */
START_TEST(a_doubled_loop_uses_the_types_of_its_stores_and_then_drops_them)
{
    LLVMModuleRef module = ir_parse(
        "define void @f(ptr %p, ptr %q) { entry: br label %loop "
        "loop: %i = phi i64 [0, %entry], [%next, %loop] "
        "  %from = getelementptr i32, ptr %p, i64 %i  %to = getelementptr float, ptr %q, i64 %i "
        "  %v = load i32, ptr %from, !tbaa !{!1, !1, i64 0}  %w = sitofp i32 %v to float "
        "  store float %w, ptr %to, !tbaa !{!2, !2, i64 0} "
        "  %next = add i64 %i, 1  %more = icmp ne i64 %next, 100 "
        "  br i1 %more, label %loop, label %exit "
        "exit: ret void } "
        "!0 = !{!\"root\"} !1 = !{!\"int\", !0, i64 0} !2 = !{!\"float\", !0, i64 0}");
    struct outcome outcome = optimize(module, "pack", "off");
    ck_assert_uint_eq(outcome.counts.pairs_clustered, 2);
    assert_contains(outcome.after, "!\"int\"");
    ck_assert_ptr_null(strstr(outcome.after, "!\"float\""));
    outcome_release(&outcome);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_refused_loop_stays_exactly_as_it_was, refused);
    add_table_test(tests, options_limit_the_unrolling_of_a_six_instruction_loop, settings);
    tcase_add_test(tests, an_unrolled_loop_keeps_its_hints_and_is_not_unrolled_again);
    tcase_add_test(tests, a_known_even_trip_count_needs_no_peeled_iteration);
    tcase_add_test(tests, a_loop_that_may_be_cut_short_keeps_its_counter);
    tcase_add_test(tests, a_loop_that_may_spin_inside_keeps_its_counter);
    tcase_add_test(tests, the_end_address_is_not_promised_to_be_in_bounds);
    tcase_add_test(tests, a_doubled_loop_uses_the_types_of_its_stores_and_then_drops_them);
}
