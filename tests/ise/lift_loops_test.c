/* The weights of blocks, and unrolling before the search. */
#include "lifted_allocation.h"

/* `to[i] = from[i] * k`, entered ten times if it has a profile. */
struct kernel {
    const char *pointer_attribute;
    const char *bound;
    unsigned measured_runs; /* Of the body. Zero for no profile. */
};

static LLVMModuleRef parse_kernel(struct kernel kernel)
{
    return ir_parse_format("define void @f(ptr %s %%to, ptr %%from, i64 %%k, i64 %%n) %s {\n"
                           "entry: br label %%loop\n"
                           "loop:\n"
                           "  %%i = phi i64 [0, %%entry], [%%next, %%loop]\n"
                           "  %%source = getelementptr inbounds i64, ptr %%from, i64 %%i\n"
                           "  %%value = load i64, ptr %%source\n"
                           "  %%product = mul i64 %%value, %%k\n"
                           "  %%target = getelementptr inbounds i64, ptr %%to, i64 %%i\n"
                           "  store i64 %%product, ptr %%target\n"
                           "  %%next = add nuw nsw i64 %%i, 1\n"
                           "  %%done = icmp eq i64 %%next, %s\n"
                           "  br i1 %%done, label %%exit, label %%loop %s\n"
                           "exit: ret void\n}\n"
                           "define void @idle() {\n ret void, !never !{}\n}\n"
                           "!0 = !{!\"function_entry_count\", i64 10}\n"
                           "!1 = !{!\"branch_weights\", i32 10, i32 %u}\n",
                           kernel.pointer_attribute, kernel.measured_runs ? "!prof !0" : "",
                           kernel.bound, kernel.measured_runs ? ", !prof !1" : "",
                           kernel.measured_runs - 10);
}

static double count_stores(const struct flow_block *block)
{
    double count = 0;
    for (uint32_t position = 0; position < block->node_count; position++) {
        count += LLVMIsAStoreInst(block->nodes[position].value) != NULL;
    }
    return count;
}

START_TEST(without_a_profile_each_loop_weighs_eight_times_more)
{
    struct lifted lifted =
        lifted_make(ir_parse("define void @f(i1 %c) {\n"
                             "  br label %outer, !top !{}\n"
                             "outer: br label %inner\n"
                             "inner: br i1 %c, label %inner, label %latch, !two !{}\n"
                             "latch: br i1 %c, label %outer, label %exit, !one !{}\n"
                             "dead: br label %exit, !never !{}\n"
                             "exit: ret void\n}"),
                    4);
    ck_assert(!lifted.program.is_measured);
    ck_assert_double_eq(lifted_block(&lifted, "top")->weight, 1);
    ck_assert_double_eq(lifted_block(&lifted, "one")->weight, 8);
    ck_assert_double_eq(lifted_block(&lifted, "two")->weight, 64);
    ck_assert_ptr_null(lifted_block(&lifted, "never"));
    lifted_release(&lifted);
}
END_TEST

START_TEST(a_profile_gives_counts_and_drops_what_never_ran)
{
    struct lifted lifted = lifted_make(parse_kernel((struct kernel){"", "%n", 1230}), 1);
    ck_assert(lifted.program.is_measured);
    ck_assert_uint_eq(lifted.program.loops_unrolled, 0);
    ck_assert_double_eq(lifted_block(&lifted, "product")->weight, 1230);
    ck_assert_ptr_null(lifted_block(&lifted, "never"));
    lifted_release(&lifted);
}
END_TEST

START_TEST(a_loop_that_a_callee_ends_weighs_its_own_counts)
{
    struct lifted lifted = lifted_make(ir_parse("declare i1 @step()\n"
                                                "define void @f() !prof !0 {\n"
                                                "  br label %loop\n"
                                                "loop: %odd = call i1 @step()\n"
                                                "  br i1 %odd, label %side, label %loop, !prof !1\n"
                                                "side: br label %loop, !seldom !{}\n}\n"
                                                "!0 = !{!\"function_entry_count\", i64 1}\n"
                                                "!1 = !{!\"branch_weights\", i32 30, i32 70}\n"),
                                       4);
    ck_assert_double_eq(lifted_block(&lifted, "odd")->weight, 100);
    ck_assert_double_eq(lifted_block(&lifted, "seldom")->weight, 30);
    lifted_release(&lifted);
}
END_TEST

static const struct {
    struct kernel kernel;
    unsigned most_factor;
    unsigned factor;
    double rounds;
} unrollings[] = {
    {{"noalias", "%n", 1230}, 1, 1, 1230},
    {{"noalias", "%n", 1230}, 2, 2, 10 * 61},
    {{"noalias", "%n", 1230}, 4, 4, 10 * 30},
    {{"noalias", "%n", 1235}, 4, 4, 10 * (123.5 - 1.5) / 4},
    {{"noalias", "%n", 30}, 8, 2, 10},
    {{"noalias", "%n", 15}, 8, 1, 15},
    {{"noalias", "123", 1230}, 8, 8, 10 * 15},
    {{"noalias", "8", 0}, 8, 8, 1},
    {{"noalias", "10", 0}, 4, 4, 8 * 2 / 10.0},
    {{"noalias", "%n", 0}, 4, 4, 8 * (32 - 1.5) / 4 / 32},
    {{"", "%n", 1230}, 4, 4, 10 * 30},
    {{"", "123", 1230}, 6, 6, 10 * 20},
};

START_TEST(the_copies_of_a_loop_share_its_weight)
{
    struct kernel kernel = unrollings[_i].kernel;
    struct lifted lifted = lifted_make(parse_kernel(kernel), unrollings[_i].most_factor);
    const struct flow_block *body = lifted_block(&lifted, "product");
    ck_assert_uint_eq(lifted.program.loops_unrolled, unrollings[_i].factor > 1);
    ck_assert_double_eq(count_stores(body), unrollings[_i].factor);
    ck_assert_double_eq_tol(body->weight, unrollings[_i].rounds, 1e-6);

    double stores = 0;
    for (size_t index = 0; index < lifted.program.blocks.count; index++) {
        const struct flow_block *block = &lifted.program.blocks.items[index];
        stores += block->weight * count_stores(block);
    }
    ck_assert_double_eq_tol(stores, kernel.measured_runs ? kernel.measured_runs : 8, 1e-6);
    lifted_release(&lifted);
}
END_TEST

/* A load, a product and a store each; then two pointers, the counter and the branch. */
START_TEST(a_round_pays_once_for_its_addresses_and_its_counter)
{
    unsigned factor = 1U << _i;
    struct lifted lifted = lifted_make(parse_kernel((struct kernel){"noalias", "%n", 0}), factor);
    ck_assert_uint_eq(graph_software_cycles(lifted_block(&lifted, "product")),
                      factor * (2 + 3 + 1) + 4);
    lifted_release(&lifted);
}
END_TEST

static const char *const pointer_attributes[] = {"noalias", ""};

START_TEST(iterations_over_separate_arrays_are_independent)
{
    struct kernel kernel = {pointer_attributes[_i], "%n", 0};
    struct lifted lifted = lifted_make(parse_kernel(kernel), 4);
    const struct flow_block *block = lifted_block(&lifted, "product");
    const struct flow_node *first = lifted_node(&lifted, "product");

    unsigned independent_count = 0;
    for (const struct flow_node *node = first + 1; node < block->nodes + block->node_count;
         node++) {
        independent_count += node->label == first->label && !lifted_reaches(block, first, node);
    }
    ck_assert_uint_eq(independent_count, 3);
    lifted_release(&lifted);
}
END_TEST

static LLVMModuleRef parse_with_check(void)
{
    return parse_kernel((struct kernel){"", "%n", 1230});
}

START_TEST(any_failed_allocation_is_reported_and_leaves_valid_ir)
{
    lifted_fail_each_allocation(parse_with_check);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, without_a_profile_each_loop_weighs_eight_times_more);
    tcase_add_test(tests, a_profile_gives_counts_and_drops_what_never_ran);
    tcase_add_test(tests, a_loop_that_a_callee_ends_weighs_its_own_counts);
    add_table_test(tests, the_copies_of_a_loop_share_its_weight, unrollings);
    tcase_add_loop_test(tests, a_round_pays_once_for_its_addresses_and_its_counter, 0, 4);
    add_table_test(tests, iterations_over_separate_arrays_are_independent, pointer_attributes);
    tcase_add_test(tests, any_failed_allocation_is_reported_and_leaves_valid_ir);
}
