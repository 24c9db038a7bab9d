/* The top-down view, energy and the limit studies, on loops with one known bottleneck each. */
#include "core/program.h"
#include "harness/suite.h"
#include "report/statistics.h"

static double read_statistic(const struct tally *tally, const char *name)
{
    struct settings settings = {0};
    struct diagnostic error;
    parameters_reset(&settings_table, &settings);

    static const struct rule_set no_rules;
    struct statistic statistic;
    ck_assert_msg(statistic_find(name, &no_rules, &statistic, &error), "%s", error.message);
    return statistic_value(&statistic, &(struct measurement){tally->of, &settings});
}

static void nine_independent(struct program *program, unsigned trip)
{
    (void)trip;
    for (unsigned index = 0; index < 9; index++) {
        emit(program, index % 2 == 0 ? RISCV_OP_ADD : RISCV_OP_FMIN_D, X0, X0, X0);
    }
}

static void divide_chain(struct program *program, unsigned trip)
{
    (void)trip;
    emit(program, RISCV_OP_DIV, A, A, X0);
}

static void chase_through_memory(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, BASE, 0, BASE, DATA + (uint64_t)trip * trip * LINE);
}

static void jump_somewhere_new(struct program *program, unsigned trip)
{
    emit_transfer(program, RISCV_OP_JALR, X0, A, CODE + LINE + 4 * trip);
}

static const char *const categories[] = {"top_down.retiring", "top_down.bad_speculation",
                                         "top_down.front_end", "top_down.memory_bound",
                                         "top_down.core_bound"};

/* Five slots make a cycle. The last cycles of a run, when nothing is left to rename, cancel. */
static const struct {
    loop_body *body;
    const char *settings;
    unsigned slots[COUNT_OF(categories)];
} bottlenecks[] = {
    {nine_independent, "", {10, 0, 0, 0, 0}},
    {nine_independent, "fetch_width=2", {10, 0, 5 * 5 - 10, 0, 0}},
    {divide_chain, "", {2, 0, 0, 0, 18 * 5 - 2}},
    {chase_through_memory, "", {2, 0, 0, 188 * 5 - 2, 0}},

    /* The new target costs 1 + 8 cycles, and the jump back from there misses the buffer: 1 + 3. */
    {jump_somewhere_new, "perfect_caches=on", {2, 9 * 5 - 1, 4 * 5 - 1, 0, 0}},
    {jump_somewhere_new, "perfect_caches=on perfect_branches=on", {2, 0, 2 * 5 - 2, 0, 0}},
    {chase_through_memory, "perfect_caches=on", {2, 0, 0, 3 * 5 - 2, 0}},
};

START_TEST(the_top_down_view_names_the_bottleneck_and_sums_to_the_total)
{
    struct tally tally = run_loop(bottlenecks[_i].body, bottlenecks[_i].settings);
    double sum = 0;
    for (size_t index = 0; index < COUNT_OF(categories); index++) {
        double cycles = read_statistic(&tally, categories[index]);
        ck_assert_double_eq(cycles, bottlenecks[_i].slots[index] * TRIPS / 5.0);
        sum += cycles;
    }
    ck_assert_double_eq(sum, read_statistic(&tally, "cycles"));
}
END_TEST

static void copy_two_words(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, RISCV_OP_LD, A, 0, BASE, DATA);
    emit_access(program, RISCV_OP_LD, B, 8, BASE, DATA);
    emit_access(program, RISCV_OP_SD, A, 16, BASE, DATA);
    emit_access(program, RISCV_OP_SD, B, 24, BASE, DATA);
}

START_TEST(a_pair_spends_the_energy_of_one_access)
{
    struct tally tally = run_loop(copy_two_words, _i == 0 ? "" : "fusion=none");
    double each = _i == 0 ? TRIPS : 2 * TRIPS;

    /* A load searches the SQ and a store the LQ. Each is written to its own queue and read once. */
    ck_assert_double_eq_tol(read_statistic(&tally, "energy.l1d"), each * (15.01 + 15.78), 1e-6);
    ck_assert_double_eq_tol(read_statistic(&tally, "energy.lq"), each * (3.668 + 0.426 + 0.839),
                            1e-6);
    ck_assert_double_eq_tol(read_statistic(&tally, "energy.sq"), each * (2.510 + 0.403 + 0.660),
                            1e-6);
    ck_assert_double_eq(read_statistic(&tally, "energy.l1d_fills"), 0);
}
END_TEST

START_TEST(a_fill_writes_a_line_in_four_transfers)
{
    struct tally tally = run_loop(chase_through_memory, "");
    ck_assert_double_eq_tol(read_statistic(&tally, "energy.l1d_fills"), TRIPS * 4 * 15.78, 1e-6);
}
END_TEST

START_TEST(ratios_follow_their_definitions)
{
    struct tally tally = {.of = {
                              [COUNTER_INSTRUCTIONS] = 4000,
                              [COUNTER_CYCLES] = 1600,
                              [COUNTER_LOADS] = 700,
                              [COUNTER_STORES] = 300,
                              [COUNTER_PAIRS_SBR_64B] = 60,
                              [COUNTER_PAIRS_NON_CONSECUTIVE] = 40,
                              [COUNTER_CATALYST_INSTRUCTIONS] = 150,
                              [COUNTER_BRANCH_MISPREDICTIONS] = 10,
                              [COUNTER_FUSION_MISPREDICTIONS] = 2,
                          }};
    ck_assert_double_eq(read_statistic(&tally, "ipc"), 2.5);
    ck_assert_double_eq(read_statistic(&tally, "paired_share"), 20);
    ck_assert_double_eq(read_statistic(&tally, "catalyst_depth"), 2.5);
    ck_assert_double_eq(read_statistic(&tally, "branches.mpki"), 2.5);
    ck_assert_double_eq(read_statistic(&tally, "helios.mpki"), 0.5);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, the_top_down_view_names_the_bottleneck_and_sums_to_the_total,
                   bottlenecks);
    tcase_add_loop_test(tests, a_pair_spends_the_energy_of_one_access, 0, 2);
    tcase_add_test(tests, a_fill_writes_a_line_in_four_transfers);
    tcase_add_test(tests, ratios_follow_their_definitions);
}
