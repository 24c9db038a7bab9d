/* What branches and instruction-cache misses cost, against hand arithmetic. */
#include "core/program.h"
#include "harness/suite.h"

static uint64_t scramble(uint64_t value)
{
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

/* A branch that skips an add on the toss of a coin. */
static void random_branch(struct program *program, unsigned trip)
{
    bool taken = scramble(trip + 1) >> 40 & 1;
    emit_transfer(program, RISCV_OP_BEQ, X0, X0, taken ? CODE + 8 : CODE + 4);
    if (!taken) {
        emit(program, RISCV_OP_ADD, X0, X0, X0);
    }
}

static const struct {
    const char *settings;
    unsigned penalty_cycles;
} penalties[] = {
    {"fetch_width=1", 8},
    {"fetch_width=1 misprediction_cycles=14", 14},
    {"fetch_width=1 l1i_latency_cycles=6", 8},
};

START_TEST(a_misprediction_costs_the_minimum_penalty)
{
    /* One instruction a cycle, plus the penalties. */
    struct tally tally = run_loop(random_branch, penalties[_i].settings);
    uint64_t mispredictions = tally.of[COUNTER_BRANCH_MISPREDICTIONS];
    ck_assert_uint_gt(mispredictions, TRIPS * 4 / 10);
    ck_assert_uint_eq(tally.of[COUNTER_CYCLES], tally.of[COUNTER_INSTRUCTIONS] +
                                                    mispredictions * penalties[_i].penalty_cycles);
}
END_TEST

/* An indirect jump to a place where it has never been, after a divide that it may need. */
static uint64_t cycles_after_divide(unsigned jump_source)
{
    struct program program = {0};
    emit(&program, RISCV_OP_DIV, A, X0, X0);
    emit_transfer(&program, RISCV_OP_JALR, X0, jump_source, CODE + 16);
    emit(&program, RISCV_OP_DIV, B, X0, X0);
    return run_program(&program, "").of[COUNTER_CYCLES];
}

START_TEST(fetch_waits_until_a_mispredicted_branch_resolves)
{
    ck_assert_uint_eq(cycles_after_divide(A), cycles_after_divide(X0) + 18);
}
END_TEST

static void two_more_jumps(struct program *program, unsigned trip)
{
    (void)trip;
    emit_transfer(program, RISCV_OP_JAL, X0, X0, CODE + 16);
    emit_transfer(program, RISCV_OP_JAL, X0, X0, CODE + 32);
}

START_TEST(a_taken_branch_ends_the_fetch_group)
{
    assert_rate(run_loop(two_more_jumps, ""), CYCLES, 3, 1);
}
END_TEST

START_TEST(a_target_that_is_not_in_the_buffer_comes_from_decode)
{
    struct tally tally = run_loop(two_more_jumps, "btb_entries=2 btb_ways=2");
    assert_rate(tally, BRANCH_LATE_TARGETS, 3, 1);
    assert_rate(tally, CYCLES, 3 * (1 + 3), 1);
}
END_TEST

/* Three nested calls, so that each return has its own target. */
static void nested_calls(struct program *program, unsigned trip)
{
    (void)trip;
    for (uint64_t depth = 1; depth <= 3; depth++) {
        emit_transfer(program, RISCV_OP_JAL, RISCV_RA, X0, CODE + 16 * depth);
    }
    for (uint64_t depth = 3; depth >= 1; depth--) {
        emit_transfer(program, RISCV_OP_JALR, X0, RISCV_RA, CODE + 16 * (depth - 1) + 4);
    }
}

START_TEST(returns_are_predicted_as_deep_as_the_stack)
{
    assert_rate(run_loop(nested_calls, "return_stack_entries=3"), BRANCH_MISPREDICTIONS, 0, 1);
    assert_rate(run_loop(nested_calls, "return_stack_entries=2"), BRANCH_MISPREDICTIONS, 1, 1);
}
END_TEST

static void jump_to_another_line(struct program *program, unsigned trip)
{
    (void)trip;
    emit_transfer(program, RISCV_OP_JAL, X0, X0, CODE + LINE);
}

START_TEST(an_instruction_miss_stalls_fetch)
{
    struct tally tally = run_loop(jump_to_another_line, "l1i_bytes=64 l1i_ways=1");
    assert_rate(tally, L1I_MISSES, 2, 1);
    assert_rate(tally, CYCLES, 2 * (1 + 20), 1);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_misprediction_costs_the_minimum_penalty, penalties);
    tcase_add_test(tests, fetch_waits_until_a_mispredicted_branch_resolves);
    tcase_add_test(tests, a_taken_branch_ends_the_fetch_group);
    tcase_add_test(tests, a_target_that_is_not_in_the_buffer_comes_from_decode);
    tcase_add_test(tests, returns_are_predicted_as_deep_as_the_stack);
    tcase_add_test(tests, an_instruction_miss_stalls_fetch);
}
