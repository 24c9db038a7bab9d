/* Inspecting, editing and applying a plan, also after the function has changed under it. */
#include <stdbool.h>

#include "outcome.h"

/* Step 0 pairs `a` and `b`, and leaves `c` over. Step 1 would lift `e` over a store to it. */
static const char source[] = "declare void @use(...) "
                             "define void @f(ptr %p, ptr %q, ptr %r) { "
                             "  %a = load i64, ptr %p "
                             "  %between = add i64 %a, 1 "
                             "  %pb = getelementptr i8, ptr %p, i64 8   %b = load i64, ptr %pb "
                             "  %pc = getelementptr i8, ptr %p, i64 16  %c = load i64, ptr %pc "
                             "  %d = load i64, ptr %q "
                             "  store i64 0, ptr %r, !store !{} "
                             "  %qe = getelementptr i8, ptr %q, i64 8   %e = load i64, ptr %qe "
                             "  call void (...) @use(i64 %between, i64 %b, i64 %c, i64 %d, i64 %e) "
                             "  ret void "
                             "}";

static LLVMModuleRef module;
static LLVMBuilderRef builder;
static caif_plan *plan;

static LLVMValueRef value(const char *name)
{
    return ir_find(module, name);
}

static void set_up(void)
{
    module = ir_parse(source);
    builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    caif_options *options = options_with(NULL, NULL);
    ck_assert_int_eq(caif_plan_create(module, options, &plan), CAIF_OK);
    caif_options_destroy(options);
    ck_assert_int_eq(caif_plan_build(plan, value("f")), CAIF_OK);
}

static void tear_down(void)
{
    caif_plan_destroy(plan);
    LLVMDisposeBuilder(builder);
    ir_dispose(module);
}

static caif_step assert_step(size_t index, caif_action action, caif_reason reason)
{
    caif_step step = {.size = sizeof step};
    ck_assert_int_eq(caif_plan_get_step(plan, index, &step), CAIF_OK);
    ck_assert_int_eq(step.action, action);
    ck_assert_str_eq(caif_reason_name(step.reason), caif_reason_name(reason));
    return step;
}

/* Applies the plan, and tells whether that changed the module. */
static bool apply(void)
{
    char *before = ir_print(module);
    ck_assert_int_eq(caif_plan_apply(plan), CAIF_OK);
    ir_verify(module);
    char *after = ir_print(module);
    bool changed = strcmp(before, after) != 0;
    LLVMDisposeMessage(before);
    LLVMDisposeMessage(after);
    return changed;
}

START_TEST(a_plan_lists_its_pairs_and_its_misses_and_moves_nothing)
{
    ck_assert_uint_eq(caif_plan_count(plan), 2);
    caif_step made = assert_step(0, CAIF_ACTION_PACK, CAIF_REASON_NONE);
    ck_assert(made.head == value("a") && made.tail == value("b") && made.distance_bytes == 8);
    caif_step missed = assert_step(1, CAIF_ACTION_LEAVE, CAIF_REASON_TAIL_CONFLICT);
    ck_assert_ptr_eq(missed.blocker, ir_find_instruction(module, "store"));
    ck_assert_ptr_eq(LLVMGetNextInstruction(value("a")), value("between"));
}

START_TEST(a_plan_is_applied_once)
{
    ck_assert(apply());
    ck_assert(LLVMIsAExtractValueInst(value("a")) && LLVMIsAExtractValueInst(value("b")));
    ck_assert_ptr_null(assert_step(0, CAIF_ACTION_PACK, CAIF_REASON_NONE).head);
    assert_contains(caif_plan_remarks(plan), "Packed");
    ck_assert_int_eq(caif_plan_apply(plan), CAIF_ERROR_STATE);
    ck_assert_int_eq(caif_plan_set_action(plan, 0, CAIF_ACTION_LEAVE, NULL), CAIF_ERROR_STATE);
}

START_TEST(the_caller_may_settle_for_clustering)
{
    ck_assert_int_eq(caif_plan_set_action(plan, 0, CAIF_ACTION_CLUSTER, NULL), CAIF_OK);
    ck_assert(apply());
    ck_assert_ptr_eq(LLVMGetNextInstruction(value("a")), LLVMIsALoadInst(value("b")));
    assert_step(0, CAIF_ACTION_CLUSTER, CAIF_REASON_REQUESTED);
}

START_TEST(the_caller_may_leave_a_pair)
{
    ck_assert_int_eq(caif_plan_set_action(plan, 0, CAIF_ACTION_LEAVE, NULL), CAIF_OK);
    ck_assert(!apply());
}

START_TEST(an_illegal_action_is_refused_with_its_reason)
{
    caif_reason reason;
    ck_assert_int_eq(caif_plan_set_action(plan, 1, CAIF_ACTION_CLUSTER, &reason),
                     CAIF_ERROR_REFUSED);
    ck_assert_int_eq(reason, CAIF_REASON_TAIL_CONFLICT);
    ck_assert_str_eq(caif_plan_error(plan), caif_reason_text(reason));
    assert_step(1, CAIF_ACTION_LEAVE, CAIF_REASON_TAIL_CONFLICT);
}

static const struct {
    const char *head;
    const char *tail;
    caif_reason reason;
} bad_pairs[] = {
    {"b", "c", CAIF_REASON_ALREADY_PAIRED}, {"c", "d", CAIF_REASON_NOT_FUSIBLE},
    {"c", "c", CAIF_REASON_NOT_FUSIBLE},    {"e", "d", CAIF_REASON_NOT_A_PAIR},
    {"pc", "c", CAIF_REASON_NOT_A_PAIR},    {"d", "e", CAIF_REASON_TAIL_CONFLICT},
};

START_TEST(an_illegal_pair_is_not_added)
{
    caif_reason reason;
    ck_assert_int_eq(caif_plan_add(plan, value(bad_pairs[_i].head), value(bad_pairs[_i].tail),
                                   CAIF_ACTION_PACK, &reason),
                     CAIF_ERROR_REFUSED);
    ck_assert_int_eq(reason, bad_pairs[_i].reason);
    ck_assert_uint_eq(caif_plan_count(plan), 2);
}

START_TEST(the_caller_may_choose_another_partner)
{
    ck_assert_int_eq(caif_plan_set_action(plan, 0, CAIF_ACTION_LEAVE, NULL), CAIF_OK);
    ck_assert_int_eq(caif_plan_add(plan, value("b"), value("c"), CAIF_ACTION_PACK, NULL), CAIF_OK);
    ck_assert_int_eq(caif_plan_set_action(plan, 0, CAIF_ACTION_PACK, NULL), CAIF_ERROR_REFUSED);
    ck_assert(apply());
    ck_assert(LLVMIsALoadInst(value("a")) && LLVMIsAExtractValueInst(value("c")));
}

static void insert_a_store(void)
{
    LLVMPositionBuilderBefore(builder, value("between"));
    LLVMBuildStore(builder, value("a"), value("r"));
}

static void delete_the_tail(void)
{
    LLVMReplaceAllUsesWith(value("b"), value("a"));
    LLVMInstructionEraseFromParent(value("b"));
}

static void redirect_the_tail(void)
{
    LLVMSetOperand(value("b"), 0, value("q"));
}

static void make_the_tail_volatile(void)
{
    LLVMSetVolatile(value("b"), true);
}

static void retarget_the_module(void)
{
    LLVMSetTarget(module, "aarch64-linux-gnu");
}

static const struct {
    void (*make)(void);
    caif_reason reason;
} changes[] = {
    {insert_a_store, CAIF_REASON_TAIL_CONFLICT},  {delete_the_tail, CAIF_REASON_STALE},
    {redirect_the_tail, CAIF_REASON_NOT_FUSIBLE}, {make_the_tail_volatile, CAIF_REASON_VOLATILE},
    {retarget_the_module, CAIF_REASON_TARGET},
};

START_TEST(a_step_made_wrong_by_the_caller_does_nothing)
{
    changes[_i].make();
    ck_assert(!apply());
    assert_step(0, CAIF_ACTION_LEAVE, changes[_i].reason);
}

START_TEST(a_step_whose_access_lost_its_alignment_is_only_clustered)
{
    LLVMSetAlignment(value("b"), 1);
    ck_assert(apply());
    assert_step(0, CAIF_ACTION_CLUSTER, CAIF_REASON_MISALIGNED);
}

START_TEST(a_step_follows_a_change_of_distance)
{
    LLVMSetOperand(value("pb"), 1, LLVMConstInt(LLVMTypeOf(value("a")), 40, false));
    ck_assert(apply());
    char *text = ir_print(module);
    assert_contains(text, "%p, i64 0, i64 40)");
    LLVMDisposeMessage(text);
}

START_TEST(bad_arguments_and_invalid_functions_are_errors)
{
    caif_step step = {.size = sizeof step};
    ck_assert_int_eq(caif_plan_get_step(plan, 2, &step), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_plan_get_step(plan, 0, NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_plan_add(plan, NULL, value("c"), CAIF_ACTION_PACK, NULL),
                     CAIF_ERROR_ARGUMENT);

    LLVMSetOperand(value("between"), 0, value("e"));
    ck_assert_int_eq(caif_plan_apply(plan), CAIF_ERROR_INVALID_IR);
    assert_contains(caif_plan_error(plan), "does not dominate");

    ck_assert_int_eq(caif_plan_build(plan, value("a")), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_plan_build(plan, value("use")), CAIF_OK);
    ck_assert_uint_eq(caif_plan_count(plan), 0);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_plan_lists_its_pairs_and_its_misses_and_moves_nothing);
    tcase_add_test(tests, a_plan_is_applied_once);
    tcase_add_test(tests, the_caller_may_settle_for_clustering);
    tcase_add_test(tests, the_caller_may_leave_a_pair);
    tcase_add_test(tests, an_illegal_action_is_refused_with_its_reason);
    add_table_test(tests, an_illegal_pair_is_not_added, bad_pairs);
    tcase_add_test(tests, the_caller_may_choose_another_partner);
    add_table_test(tests, a_step_made_wrong_by_the_caller_does_nothing, changes);
    tcase_add_test(tests, a_step_whose_access_lost_its_alignment_is_only_clustered);
    tcase_add_test(tests, a_step_follows_a_change_of_distance);
    tcase_add_test(tests, bad_arguments_and_invalid_functions_are_errors);
}
