/* Jamming before the search, and the weights that it leaves. */
#include "lifted_allocation.h"

enum {
    CALLS = 10,
    INNER_TRIPS = 20
};

/* For each i, `to[i]` is the sum of `from[i + j] * k`. */
struct nest {
    const char *pointer_attribute;
    const char *bound;
    unsigned measured_runs; /* Of the outer body. Zero for no profile. */
    const char *addend;     /* "%sum" makes the inner loop a reduction. */
    const char *tail;       /* More of the outer body. */
};

/* Lanes may branch differently here, so they run it in turn. */
static const char serial_tail[] = "%odd = trunc i64 %total to i1\n"
                                  "br i1 %odd, label %side, label %latch\n"
                                  "side: store i64 0, ptr %target\n";

static LLVMModuleRef parse_nest(struct nest nest)
{
    unsigned runs = nest.measured_runs;
    return ir_parse_format(
        "define void @f(ptr %s %%to, ptr %%from, i64 %%k, i64 %%n) %s {\n"
        "entry: br label %%outer\n"
        "outer:\n"
        "  %%i = phi i64 [0, %%entry], [%%next_i, %%latch]\n"
        "  %%row = getelementptr inbounds [64 x i64], ptr %%from, i64 %%i\n"
        "  br label %%inner\n"
        "inner:\n"
        "  %%j = phi i64 [0, %%outer], [%%next_j, %%inner]\n"
        "  %s\n"
        "  %%source = getelementptr inbounds i64, ptr %%row, i64 %%j\n"
        "  %%value = load i64, ptr %%source\n"
        "  %%product = mul i64 %%value, %%k\n"
        "  %%total = add i64 %%product, %s\n"
        "  %%next_j = add nuw nsw i64 %%j, 1\n"
        "  %%summed = icmp eq i64 %%next_j, %d\n"
        "  br i1 %%summed, label %%tail, label %%inner %s\n"
        "tail:\n"
        "  %%target = getelementptr inbounds i64, ptr %%to, i64 %%i\n"
        "  store i64 %%total, ptr %%target\n"
        "  %s br label %%latch\n"
        "latch:\n"
        "  %%next_i = add nuw nsw i64 %%i, 1\n"
        "  %%done = icmp eq i64 %%next_i, %s\n"
        "  br i1 %%done, label %%exit, label %%outer %s\n"
        "exit: ret void\n}\n"
        "!0 = !{!\"function_entry_count\", i64 %d}\n"
        "!1 = !{!\"branch_weights\", i32 %d, i32 %u}\n"
        "!2 = !{!\"branch_weights\", i32 %u, i32 %u}\n",
        nest.pointer_attribute, runs ? "!prof !0" : "",
        nest.addend[0] == '%' ? "%sum = phi i64 [0, %outer], [%total, %inner]" : "", nest.addend,
        INNER_TRIPS, runs ? ", !prof !2" : "", nest.tail, nest.bound, runs ? ", !prof !1" : "",
        CALLS, CALLS, runs - CALLS, runs, runs * (INNER_TRIPS - 1));
}

static bool is_product(LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMMul &&
           LLVMIsALoadInst(LLVMGetOperand(value, 0));
}

static bool is_store(LLVMValueRef value)
{
    return LLVMIsAStoreInst(value) != NULL;
}

static unsigned count_in(const struct flow_block *block, bool (*matches)(LLVMValueRef))
{
    unsigned count = 0;
    for (uint32_t position = 0; position < block->node_count; position++) {
        count += matches(block->nodes[position].value);
    }
    return count;
}

/* Of the instructions that match, in blocks that have at least `least_count` of them. */
static double total_weight(const struct lifted *lifted, bool (*matches)(LLVMValueRef),
                           unsigned least_count)
{
    double weight = 0;
    for (size_t index = 0; index < lifted->program.blocks.count; index++) {
        const struct flow_block *block = &lifted->program.blocks.items[index];
        unsigned count = count_in(block, matches);
        weight += count >= least_count ? block->weight * count : 0;
    }
    return weight;
}

static const struct {
    struct nest nest;
    unsigned factor;
    unsigned lanes;
    double jammed_share; /* Of the outer iterations, those that fill all lanes. */
} jams[] = {
    {{"noalias", "16", 0, "%sum", ""}, 4, 4, 1},
    {{"noalias", "3", 0, "%sum", ""}, 8, 3, 1},
    {{"noalias", "17", 0, "%sum", ""}, 4, 4, 16 / 17.0},
    {{"noalias", "19", 190, "%sum", ""}, 8, 8, 16 / 19.0},
    {{"noalias", "64", 0, "%sum", ""}, 64, 16, 1},
    {{"noalias", "%n", 0, "%sum", ""}, 4, 4, (32 - 1.5) / 32},
    {{"noalias", "%n", 0, "%sum", ""}, 8, 8, (32 - 3.5) / 32},
    {{"noalias", "%n", 220, "%sum", ""}, 8, 8, 16 / 22.0},
    {{"noalias", "%n", 180, "%sum", ""}, 8, 8, 16 / 18.0},
    {{"noalias", "%n", 225, "%sum", ""}, 8, 8, (22.5 - 3.5) / 22.5},
    {{"noalias", "%n", 30, "%sum", ""}, 8, 3, 1},
    {{"", "16", 160, "%sum", ""}, 4, 4, 1},
    {{"", "%n", 220, "%sum", ""}, 8, 8, 16 / 22.0},
};

START_TEST(a_jammed_nest_and_its_remainder_run_each_iteration_once)
{
    unsigned runs = jams[_i].nest.measured_runs;
    double stores = runs ? runs : 8;
    double products = runs ? runs * INNER_TRIPS : 64;

    struct lifted lifted = lifted_make(parse_nest(jams[_i].nest), jams[_i].factor);
    ck_assert_uint_eq(lifted.program.nests_jammed, 1);
    ck_assert_double_eq_tol(total_weight(&lifted, is_product, 1), products, 1e-6);
    ck_assert_double_eq_tol(total_weight(&lifted, is_store, 1), stores, 1e-6);
    ck_assert_double_eq_tol(total_weight(&lifted, is_store, jams[_i].lanes),
                            stores * jams[_i].jammed_share, 1e-6);
    ck_assert_double_eq(total_weight(&lifted, is_store, jams[_i].lanes + 1), 0);
    lifted_release(&lifted);
}
END_TEST

static const unsigned measured_runs[] = {0, 220};

START_TEST(what_lanes_run_in_turn_keeps_its_weight)
{
    struct nest nest = {"noalias", "%n", measured_runs[_i], "%sum", serial_tail};
    struct lifted plain = lifted_make(parse_nest(nest), 1);
    double stores = total_weight(&plain, is_store, 1);
    ck_assert_uint_eq(plain.program.nests_jammed, 0);
    lifted_release(&plain);

    struct lifted jammed = lifted_make(parse_nest(nest), 8);
    ck_assert_uint_eq(jammed.program.nests_jammed, 1);
    ck_assert_double_eq_tol(total_weight(&jammed, is_store, 1), stores, 1e-6);
    lifted_release(&jammed);
}
END_TEST

/* For each i of 18 and j of 20, `to[j] += from[i][j] * k`. Four lanes store each sum once. */
START_TEST(lanes_that_update_one_array_keep_their_products_and_share_a_store)
{
    struct lifted lifted = lifted_make(
        ir_parse("define void @f(ptr noalias %to, ptr %from, i64 %k) {\n"
                 "entry: br label %outer\n"
                 "outer: %i = phi i64 [0, %entry], [%next_i, %latch]\n"
                 "  br label %inner\n"
                 "inner: %j = phi i64 [0, %outer], [%next_j, %inner]\n"
                 "  %source = getelementptr inbounds [20 x i64], ptr %from, i64 %i, i64 %j\n"
                 "  %value = load i64, ptr %source\n"
                 "  %product = mul i64 %value, %k\n"
                 "  %target = getelementptr inbounds i64, ptr %to, i64 %j\n"
                 "  %old = load i64, ptr %target\n"
                 "  %new = add i64 %old, %product\n"
                 "  store i64 %new, ptr %target\n"
                 "  %next_j = add nuw nsw i64 %j, 1\n"
                 "  %updated = icmp eq i64 %next_j, 20\n"
                 "  br i1 %updated, label %latch, label %inner\n"
                 "latch: %next_i = add nuw nsw i64 %i, 1\n"
                 "  %done = icmp eq i64 %next_i, 18\n"
                 "  br i1 %done, label %exit, label %outer\n"
                 "exit: ret void\n}"),
        4);
    ck_assert_uint_eq(lifted.program.nests_jammed, 1);
    ck_assert_double_eq_tol(total_weight(&lifted, is_product, 1), 64, 1e-6);
    ck_assert_double_eq_tol(total_weight(&lifted, is_store, 1), 64 * (4 + 1) / 18.0, 1e-6);
    lifted_release(&lifted);
}
END_TEST

static const struct nest left_alone[] = {
    {"noalias", "%n", 0, "1", ""},
    {"noalias", "%n", 15, "%sum", ""},
    {"noalias", "%n", 0, "%sum", "fence seq_cst\n"},
};

START_TEST(a_nest_without_a_sum_or_two_trips_or_with_a_fence_is_not_jammed)
{
    struct lifted lifted = lifted_make(parse_nest(left_alone[_i]), 8);
    ck_assert_uint_eq(lifted.program.nests_jammed, 0);
    lifted_release(&lifted);
}
END_TEST

static LLVMModuleRef parse_with_check(void)
{
    return parse_nest((struct nest){"", "%n", 230, "%sum", ""});
}

START_TEST(any_failed_allocation_is_reported_and_leaves_valid_ir)
{
    lifted_fail_each_allocation(parse_with_check);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_jammed_nest_and_its_remainder_run_each_iteration_once, jams);
    add_table_test(tests, what_lanes_run_in_turn_keeps_its_weight, measured_runs);
    add_table_test(tests, a_nest_without_a_sum_or_two_trips_or_with_a_fence_is_not_jammed,
                   left_alone);
    tcase_add_test(tests, lanes_that_update_one_array_keep_their_products_and_share_a_store);
    tcase_add_test(tests, any_failed_allocation_is_reported_and_leaves_valid_ir);
}
