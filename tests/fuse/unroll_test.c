/* Which loops are unrolled. unrolled_code_test.py runs the results. */
#include "outcome.h"

struct shape {
    const char *attributes;
    const char *body;
    const char *test; /* Defines %more. */
    const char *hint;
    const char *expected; /* In the remarks: the reason for a refusal, or the factor. */
};

#define STORE "store i64 %i, ptr %at"
#define UNTIL_N "%more = icmp ne i64 %next, %n"
#define NO_HINT "\"llvm.loop.mustprogress\""
#define MAY_SPIN "\"no.promise\""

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
    {"", STORE, UNTIL_N, "\"llvm.loop.unroll.enable\"", "'loop-hint'"},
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
    {"", STORE, "%more = icmp ule i64 %next, %n", MAY_SPIN, "'loop-not-counted'"},
    {"", STORE, "%more = icmp sle i64 %next, %n", MAY_SPIN, "'loop-not-counted'"},
    {"", STORE, "%more = icmp sgt i64 %next, %n", NO_HINT, "'loop-not-counted'"},

    {"cold", STORE, UNTIL_N, NO_HINT, "'loop-cold'"},
    {"", STORE, "%more = icmp ne i64 %next, 1", NO_HINT, "'loop-short'"},
    {"", STORE " call void @f(ptr %p, i64 0, i1 0)", UNTIL_N, NO_HINT, "'loop-no-gain'"},
    {"", "store volatile i64 %i, ptr %at", UNTIL_N, NO_HINT, "'loop-no-gain'"},
};

START_TEST(a_refused_loop_stays_exactly_as_it_was)
{
    struct outcome outcome = optimize(parse(&refused[_i]), NULL, NULL);
    ck_assert_str_eq(outcome.after, outcome.before);
    assert_contains(outcome.remarks, refused[_i].expected);
    outcome_release(&outcome);
}

static const struct {
    const char *name;
    const char *value;
    uint64_t unrolled;
} settings[] = {
    {"unroll_limit", "7", 1}, {"unroll_factor", "8", 1}, {"unroll_limit", "6", 0},
    {"unroll", "off", 0},     {"level", "off", 0},
};

START_TEST(level_paper_doubles_a_six_instruction_loop_within_its_options)
{
    struct outcome outcome =
        optimize_as_paper(parse(&plain), settings[_i].name, settings[_i].value);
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

START_TEST(only_level_full_unrolls_what_the_vectorizer_has_marked)
{
    struct shape shape = {"", STORE, UNTIL_N, "\"llvm.loop.unroll.runtime.disable\"", NULL};
    struct outcome outcome = optimize(parse(&shape), "level", _i ? "full" : "paper");
    ck_assert_uint_eq(outcome.counts.loops_unrolled, _i);
    outcome_release(&outcome);
}

START_TEST(a_constant_multiple_of_the_factor_needs_no_remainder)
{
    struct shape shape = {"", STORE, "%more = icmp ne i64 %next, 102", NO_HINT, NULL};
    struct outcome outcome = optimize(parse(&shape), "unroll_factor", "6");
    ck_assert_uint_eq(outcome.counts.pairs_packed, 3);
    assert_lacks(outcome.after, " store ");
    outcome_release(&outcome);
}

#define FILL(type) "%cell = getelementptr " type ", ptr %p, i64 %i  store " type " 1.0, ptr %cell"

static const struct shape factors[] = {
    /* A round moves two lines. */
    {"", FILL("float"), UNTIL_N, NO_HINT, "'32'"},
    /* A round stays under 136 instructions, and each iteration here has five. */
    {"",
     "%v = load double, ptr %at  %w = fmul double %v, %v  %x = fmul double %w, %v "
     "%y = fadd double %x, %w  store double %y, ptr %at",
     UNTIL_N, NO_HINT, "'16'"},
    /* The nearest divisor leaves no remainder to break the stride. */
    {"", FILL("float"), "%more = icmp ne i64 %next, 90", NO_HINT, "'30'"},
};

static void assert_factor(const char *remarks, const char *factor)
{
    const char *found = strstr(remarks, "Factor:");
    ck_assert_msg(found, "nothing was unrolled in\n%s", remarks);
    found = strchr(found, '\'');
    ck_assert_mem_eq(found, factor, strlen(factor));
}

START_TEST(the_factor_follows_the_stride_and_the_trip_count)
{
    struct outcome outcome = optimize(parse(&factors[_i]), NULL, NULL);
    assert_factor(outcome.remarks, factors[_i].expected);
    outcome_release(&outcome);
}

static const struct {
    const char *body;
    const char *remove_counters;
    bool keeps_counter;
} endings[] = {
    {"store i64 0, ptr %at", "on", false},
    {"store i64 0, ptr %at", "off", true},
    /* A bound of 2^61 + 2 gives the same end address as one of 2, and the call may end the loop. */
    {"store i64 0, ptr %at  call void @f(ptr %p, i64 0, i1 0)", "on", true},
    /* The cycle has two entries, so it is no inner loop, but it may never reach the latch. */
    {"store i64 0, ptr %at  br i1 %flag, label %left, label %right  left: br label %right "
     "right: br i1 %flag, label %left, label %latch  latch:",
     "on", true},
    /* An address that is not always accessed may wrap. */
    {"br i1 %flag, label %then, label %latch  then: store i64 0, ptr %at  br label %latch  latch:",
     "on", true},
};

START_TEST(a_loop_ends_on_an_address_only_if_every_iteration_is_sure_to_access_it)
{
    struct shape shape = {"", endings[_i].body, UNTIL_N, NO_HINT, NULL};
    struct outcome outcome =
        optimize_as_paper(parse(&shape), "remove_counters", endings[_i].remove_counters);
    ck_assert_uint_eq(outcome.counts.loops_unrolled, 1);
    ck_assert_int_eq(strstr(outcome.after, "%i = phi") != NULL, endings[_i].keeps_counter);
    ck_assert_int_eq(strstr(outcome.after, "icmp ne ptr") == NULL, endings[_i].keeps_counter);
    outcome_release(&outcome);
}

/* With a stride, the address after the last iteration may lie well outside the object. */
START_TEST(no_new_address_is_promised_to_be_in_bounds)
{
    struct shape shape = {
        "", "%row = getelementptr inbounds [4 x i64], ptr %p, i64 %i  store i64 %i, ptr %row",
        UNTIL_N, NO_HINT, NULL};
    struct outcome outcome = optimize(parse(&shape), NULL, NULL);
    assert_contains(outcome.after, "%end = freeze");
    assert_lacks(outcome.after, "inbounds i8");
    outcome_release(&outcome);
}

/* Only the accesses of the cell at `%p` have the type i32. */
#define UPDATE "%v = load i32, ptr %p  %w = mul i32 %v, 3  store i32 %w, ptr %p "
#define ANYWHERE "%q = inttoptr i64 %n to ptr "

static const struct {
    const char *body;
    unsigned loads;
    unsigned stores;
} updates[] = {
    {UPDATE, 1, 1},
    {UPDATE ANYWHERE "store i8 0, ptr %q", 4, 4},
    {UPDATE ANYWHERE "%x = load i8, ptr %q  %z = getelementptr i8, ptr %p, i64 8 "
                     "%y = load i8, ptr %z  %s = add i8 %x, %y  store i8 %s, ptr %z",
     1, 4},
    {UPDATE "fence seq_cst", 4, 4},
};

START_TEST(copies_hand_on_a_cell_in_a_register_unless_something_may_see_or_change_it)
{
    struct shape shape = {"", updates[_i].body, "%more = icmp ne i64 %next, 100", NO_HINT, NULL};
    caif_options *options = options_with("unroll_factor", "4");
    ck_assert_int_eq(caif_options_set(options, "cost_model", "off"), CAIF_OK);
    ck_assert_int_eq(caif_options_set(options, "version", "off"), CAIF_OK);
    ck_assert_int_eq(caif_options_set(options, "lift", "off"), CAIF_OK);
    ck_assert_int_eq(caif_options_set(options, "pack", "off"), CAIF_OK);

    struct outcome outcome = optimize_with(parse(&shape), options);
    ck_assert_uint_eq(count_in(outcome.after, "load i32"), updates[_i].loads);
    ck_assert_uint_eq(count_in(outcome.after, "store i32"), updates[_i].stores);
    outcome_release(&outcome);
}

static const char *const ways_in[] = {
    "%first = invoke i64 @g() to label %loop unwind label %pad "
    "pad: landingpad i32 cleanup  ret i64 0 "
    "loop: %i = phi i64 [%first, %before], [%next, %loop]",
    "br label %loop  loop: %i = phi i64 [0, %before], [%next, %loop]",
    "switch i64 %n, label %loop [i64 5, label %loop  i64 6, label %other] "
    "other: br label %loop "
    "loop: %i = phi i64 [0, %before], [0, %before], [1, %other], [%next, %loop]",
};

START_TEST(a_loop_is_unrolled_however_it_is_entered)
{
    LLVMModuleRef module = ir_parse_format(
        "declare i64 @g() "
        "define i64 @f(ptr %%p, i64 %%n, ptr %%target) personality ptr @g { "
        "entry: store ptr blockaddress(@f, %%before), ptr %%p "
        "  indirectbr ptr %%target, [label %%before, label %%exit] "
        "before: %s  %%at = getelementptr i64, ptr %%p, i64 %%i  store i64 %%i, ptr %%at "
        "  %%next = add i64 %%i, 1  %%more = icmp ne i64 %%next, %%n "
        "  br i1 %%more, label %%loop, label %%exit "
        "exit: %%last = phi i64 [0, %%entry], [%%i, %%loop]  ret i64 %%last }",
        ways_in[_i]);
    struct outcome outcome = optimize_as_paper(module, NULL, NULL);
    ck_assert_uint_eq(outcome.counts.loops_unrolled, 1);
    assert_contains(outcome.after, "blockaddress(@f, %before)");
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
    struct outcome outcome = optimize_as_paper(module, "pack", "off");
    ck_assert_uint_eq(outcome.counts.pairs_clustered, 2);
    assert_contains(outcome.after, "!\"int\"");
    assert_lacks(outcome.after, "!\"float\"");
    outcome_release(&outcome);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_refused_loop_stays_exactly_as_it_was, refused);
    add_table_test(tests, level_paper_doubles_a_six_instruction_loop_within_its_options, settings);
    tcase_add_test(tests, an_unrolled_loop_keeps_its_hints_and_is_not_unrolled_again);
    tcase_add_loop_test(tests, only_level_full_unrolls_what_the_vectorizer_has_marked, 0, 2);
    tcase_add_test(tests, a_constant_multiple_of_the_factor_needs_no_remainder);
    add_table_test(tests, the_factor_follows_the_stride_and_the_trip_count, factors);
    add_table_test(tests, a_loop_ends_on_an_address_only_if_every_iteration_is_sure_to_access_it,
                   endings);
    tcase_add_test(tests, no_new_address_is_promised_to_be_in_bounds);
    add_table_test(tests, copies_hand_on_a_cell_in_a_register_unless_something_may_see_or_change_it,
                   updates);
    add_table_test(tests, a_loop_is_unrolled_however_it_is_entered, ways_in);
    tcase_add_test(tests, a_doubled_loop_uses_the_types_of_its_stores_and_then_drops_them);
}
