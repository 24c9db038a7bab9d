/* Unroll-and-jam on IR that clang seldom makes. jammed_code_test.py runs what it does make. */
#include "harness/allocation.h"
#include "ir/walk.h"
#include "outcome.h"

struct nest_text {
    const char *trips;    /* Of the outer loop. */
    const char *prologue; /* Before the inner loop. */
    const char *metadata; /* Of its first load. */
    const char *inner_test;
    const char *blocks; /* After all the others. */
};

static const char *text_or(const char *text, const char *usual)
{
    return text ? text : usual;
}

/* out[i] is the sum of in[i + 64 * k] * in[i + 64 * k + 1] over k. */
static LLVMModuleRef parse_nest(struct nest_text text)
{
    return ir_parse_format(
        "define i32 @f(ptr %%out, ptr %%in, i64 %%n) { entry: br label %%outer "
        "outer: %%i = phi i64 [0, %%entry], [%%i1, %%latch]  %s "
        "  %%row = getelementptr i32, ptr %%in, i64 %%i  br label %%inner "
        "inner: %%k = phi i64 [0, %%outer], [%%k1, %%inner] "
        "  %%sum = phi i32 [0, %%outer], [%%sum1, %%inner] "
        "  %%p = getelementptr [64 x i32], ptr %%row, i64 %%k "
        "  %%q = getelementptr i8, ptr %%p, i64 4 "
        "  %%y = load i32, ptr %%q %s  %%x = load i32, ptr %%p "
        "  %%xy = mul i32 %%x, %%y  %%sum1 = add i32 %%sum, %%xy "
        "  %%k1 = add i64 %%k, 1  %%more = %s  br i1 %%more, label %%inner, label %%latch "
        "latch: %%cell = getelementptr i32, ptr %%out, i64 %%i  store i32 %%sum1, ptr %%cell "
        "  %%i1 = add i64 %%i, 1  %%done = icmp eq i64 %%i1, %s "
        "  br i1 %%done, label %%exit, label %%outer "
        "exit: ret i32 %%sum1  %s } "
        "declare void @llvm.experimental.noalias.scope.decl(metadata) "
        "!0 = !{!0}  !1 = !{!1, !0}  !2 = !{!1}  !3 = !{i32 0, i32 9}",
        text_or(text.prologue, ""), text_or(text.metadata, ""),
        text_or(text.inner_test, "icmp ne i64 %k1, 100"), text_or(text.trips, "%n"),
        text_or(text.blocks, ""));
}

static size_t count_in_jammed_blocks(LLVMModuleRef module, bool (*matches)(LLVMValueRef))
{
    size_t count = 0;
    FOR_EACH_BLOCK (block, ir_find(module, "f")) {
        bool is_jammed = strncmp(LLVMGetBasicBlockName(block), "jam", strlen("jam")) == 0;
        FOR_EACH_INSTRUCTION (instruction, block) {
            count += is_jammed && matches(instruction);
        }
    }
    return count;
}

static bool is_load(LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction);
}

static bool is_scoped_load(LLVMValueRef instruction)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    unsigned kind = LLVMGetMDKindIDInContext(context, "alias.scope", strlen("alias.scope"));
    return is_load(instruction) && LLVMGetMetadata(instruction, kind);
}

/* Jams by four, and does nothing that would hide the result. */
static caif_options *jam_options(void)
{
    caif_options *options = options_with("jam_factor", "4");
    ck_assert_int_eq(caif_options_set(options, "level", "full"), CAIF_OK);
    ck_assert_int_eq(caif_options_set(options, "cost_model", "off"), CAIF_OK);
    ck_assert_int_eq(caif_options_set(options, "unroll", "off"), CAIF_OK);
    ck_assert_int_eq(caif_options_set(options, "pack", "off"), CAIF_OK);
    return options;
}

static struct outcome jam(struct nest_text text, const char *remark)
{
    struct outcome outcome = optimize_with(parse_nest(text), jam_options());
    assert_contains(outcome.remarks, remark);
    return outcome;
}

START_TEST(four_windows_of_two_take_five_loads)
{
    struct outcome outcome = jam((struct nest_text){0}, " Jammed");
    ck_assert_uint_eq(count_in_jammed_blocks(outcome.module, is_load), 5);
    outcome_release(&outcome);
}

START_TEST(a_load_that_may_give_poison_stands_for_no_other)
{
    struct outcome outcome = jam((struct nest_text){.metadata = ", !range !3"}, " Jammed");
    ck_assert_uint_eq(count_in_jammed_blocks(outcome.module, is_load), 8);
    outcome_release(&outcome);
}

START_TEST(a_scope_that_lasts_one_iteration_is_not_claimed_across_lanes)
{
    struct nest_text text = {.metadata = ", !alias.scope !2"};
    struct outcome outcome = jam(text, " Jammed");
    ck_assert_uint_gt(count_in_jammed_blocks(outcome.module, is_scoped_load), 0);
    outcome_release(&outcome);

    text.prologue = "call void @llvm.experimental.noalias.scope.decl(metadata !2)";
    outcome = jam(text, " Jammed");
    ck_assert_uint_eq(count_in_jammed_blocks(outcome.module, is_scoped_load), 0);
    outcome_release(&outcome);
}

START_TEST(a_trip_count_that_overflows_to_zero_keeps_the_original_loop)
{
    struct outcome outcome = jam((struct nest_text){.trips = "0"}, " Jammed");
    ck_assert_ptr_nonnull(ir_find_instruction(outcome.module, "cell"));
    outcome_release(&outcome);
}

static const struct {
    struct nest_text text;
    const char *reason;
} refusals[] = {
    {{.trips = "1"}, "loop-short"},
    {{.blocks = "unreached: br label %latch"}, "loop-not-counted"},
    {{.inner_test = "icmp ne i64 %n, 0"}, "loop-not-counted"}, /* It may never end. */
    {{.inner_test = "icmp ne i64 %k1, %i"}, "loop-diverges"},
    {{.prologue = "fence seq_cst"}, "loop-effects"},
    {{.prologue = "%slot = alloca i8"}, "loop-effects"},
    {{.prologue = "store i32 0, ptr %in"}, "loop-dependence"},
};

START_TEST(a_refused_nest_says_why)
{
    struct outcome outcome = jam(refusals[_i].text, refusals[_i].reason);
    ck_assert_uint_eq(count_in_jammed_blocks(outcome.module, is_load), 0);
    outcome_release(&outcome);
}

START_TEST(each_failed_allocation_is_reported_and_leaves_a_valid_module)
{
    caif_options *options = jam_options();
    size_t failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed) {
        LLVMModuleRef module = parse_nest((struct nest_text){0});
        caif_optimizer *optimizer;
        ck_assert_int_eq(caif_optimizer_create(options, &optimizer), CAIF_OK);
        allocation_fail_at(failures + 1);
        caif_status status = caif_optimizer_run(optimizer, module);
        has_failed = allocation_stop_failing();

        ck_assert_int_eq(status, has_failed ? CAIF_ERROR_MEMORY : CAIF_OK);
        ir_verify(module);
        caif_optimizer_destroy(optimizer);
        ir_dispose(module);
    }
    ck_assert_uint_gt(failures, 10);
    caif_options_destroy(options);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, four_windows_of_two_take_five_loads);
    tcase_add_test(tests, a_load_that_may_give_poison_stands_for_no_other);
    tcase_add_test(tests, a_scope_that_lasts_one_iteration_is_not_claimed_across_lanes);
    tcase_add_test(tests, a_trip_count_that_overflows_to_zero_keeps_the_original_loop);
    add_table_test(tests, a_refused_nest_says_why, refusals);
    tcase_add_test(tests, each_failed_allocation_is_reported_and_leaves_a_valid_module);
}
