/* Which neighbours fuse, what a pair gains, and what it pays. */
#include "core/program.h"
#include "harness/suite.h"

enum kind {
    UNFUSED,
    CONTIGUOUS,
    NEARBY
};

static const struct {
    enum riscv_opcode head;
    int head_offset;
    unsigned head_data;
    enum riscv_opcode tail;
    int tail_offset;
    unsigned tail_base;
    enum kind kind;
} neighbours[] = {
    {RISCV_OP_LD, 0, A, RISCV_OP_LD, 8, BASE, CONTIGUOUS},
    {RISCV_OP_LD, 8, A, RISCV_OP_LD, 0, BASE, CONTIGUOUS},
    {RISCV_OP_LB, -1, A, RISCV_OP_FLD, 0, BASE, CONTIGUOUS},
    {RISCV_OP_SW, 4, BASE, RISCV_OP_SH, 8, BASE, CONTIGUOUS},
    {RISCV_OP_LD, 0, A, RISCV_OP_LD, 0, BASE, NEARBY},
    {RISCV_OP_LD, 0, A, RISCV_OP_LD, 56, BASE, NEARBY},
    {RISCV_OP_SB, 63, A, RISCV_OP_SD, 0, BASE, NEARBY},
    {RISCV_OP_LD, 0, A, RISCV_OP_LD, 57, BASE, UNFUSED},
    {RISCV_OP_SB, 64, A, RISCV_OP_SD, 0, BASE, UNFUSED},
    {RISCV_OP_LD, 0, A, RISCV_OP_SD, 8, BASE, UNFUSED},
    {RISCV_OP_LD, 0, A, RISCV_OP_LD, 8, OTHER_BASE, UNFUSED},
    {RISCV_OP_LD, 0, BASE, RISCV_OP_LD, 8, BASE, UNFUSED}, /* The head feeds the address. */
};

static unsigned row;

static void two_neighbours(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, neighbours[row].head, neighbours[row].head_data,
                neighbours[row].head_offset, BASE, DATA);
    emit_access(program, neighbours[row].tail, B, neighbours[row].tail_offset,
                neighbours[row].tail_base, DATA);
}

START_TEST(each_mode_fuses_its_own_pairs)
{
    row = _i;
    struct tally none = run_loop(two_neighbours, "fusion=none");
    struct tally sbr = run_loop(two_neighbours, "fusion=cons-sbr");
    struct tally sbr64 = run_loop(two_neighbours, "fusion=cons-sbr64");

    assert_rate(none, PAIRS_SBR_CONTIGUOUS, 0, 1);
    assert_rate(none, PAIRS_SBR_64B, 0, 1);
    assert_rate(sbr, PAIRS_SBR_CONTIGUOUS, neighbours[row].kind == CONTIGUOUS, 1);
    assert_rate(sbr, PAIRS_SBR_64B, 0, 1);
    assert_rate(sbr64, PAIRS_SBR_CONTIGUOUS, neighbours[row].kind == CONTIGUOUS, 1);
    assert_rate(sbr64, PAIRS_SBR_64B, neighbours[row].kind == NEARBY, 1);
}
END_TEST

static enum riscv_opcode opcode;
static uint64_t start;

static void four_in_a_row(struct program *program, unsigned trip)
{
    (void)trip;
    for (int index = 0; index < 4; index++) {
        emit_access(program, opcode, A + index, 8 * (index % 2), BASE, start);
    }
}

START_TEST(a_pair_takes_one_slot_one_port_and_one_access)
{
    opcode = _i == 0 ? RISCV_OP_LD : RISCV_OP_SD;
    start = DATA;
    assert_rate(run_loop(four_in_a_row, "fusion=none rename_width=1"), CYCLES, 4 + 1, 1);
    assert_rate(run_loop(four_in_a_row, "rename_width=1"), CYCLES, 2 + 1, 1);
    assert_rate(run_loop(four_in_a_row, "commit_width=1"), CYCLES, 2 + 1, 1);
    assert_rate(run_loop(four_in_a_row, "fusion=none"), CYCLES, 4 / 2, 1);

    struct tally fused = run_loop(four_in_a_row, "");
    assert_rate(fused, CYCLES, 2 / 2, 1);
    ck_assert_uint_eq(fused.of[COUNTER_L1D_READS] + fused.of[COUNTER_L1D_WRITES], 2UL * TRIPS);
}
END_TEST

START_TEST(a_pair_that_straddles_two_lines_makes_two_accesses)
{
    opcode = _i == 0 ? RISCV_OP_LD : RISCV_OP_SD;
    start = DATA + LINE - 8;

    struct tally tally = run_loop(four_in_a_row, "");
    assert_rate(tally, PAIRS_SBR_CONTIGUOUS, 2, 1);
    assert_rate(tally, SPLIT_ACCESSES, 2, 1);
    assert_rate(tally, CYCLES, 4 / 2, 1);
    ck_assert_uint_eq(tally.of[COUNTER_L1D_READS] + tally.of[COUNTER_L1D_WRITES], 4UL * TRIPS);
}
END_TEST

/* The head's result is the next trip's base. The tail reads the next line. */
static void chase_through_the_head(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, RISCV_OP_LD, A, LINE - 8, BASE, DATA);
    emit_access(program, RISCV_OP_LD, B, LINE, BASE, DATA);
    emit(program, RISCV_OP_ADD, BASE, A, X0);
}

START_TEST(a_straddling_pair_answers_a_cycle_later)
{
    assert_rate(run_loop(chase_through_the_head, "fusion=none"), CYCLES, 3 + 1, 1);
    assert_rate(run_loop(chase_through_the_head, ""), CYCLES, 1 + 3 + 1, 1);
}
END_TEST

/* The tail waits for a store of a slow value, which the head's chain does not need. */
static void head_beside_a_slow_tail(struct program *program, unsigned trip)
{
    (void)trip;
    emit(program, RISCV_OP_MUL, C, A, X0);
    emit_access(program, RISCV_OP_SD, C, 8, BASE, DATA);
    emit_access(program, RISCV_OP_LD, A, 0, BASE, DATA);
    emit_access(program, RISCV_OP_LD, B, 8, BASE, DATA);
}

START_TEST(both_results_of_a_pair_arrive_together)
{
    /* Apart, nothing chains the trips, and two ports serve two loads and the tail's replay. */
    assert_rate(run_loop(head_beside_a_slow_tail, "fusion=none"), CYCLES, 3, 2);
    assert_rate(run_loop(head_beside_a_slow_tail, ""), CYCLES, 3 + 1 + 3, 1);
}
END_TEST

/* A goes round through the head's bytes. The tail stores a slow function of it. */
static void store_beside_a_slow_tail(struct program *program, unsigned trip)
{
    (void)trip;
    emit(program, RISCV_OP_MUL, C, A, X0);
    emit_access(program, RISCV_OP_SD, A, 0, BASE, DATA);
    emit_access(program, RISCV_OP_SD, C, 8, BASE, DATA);
    emit_access(program, RISCV_OP_LD, A, 0, BASE, DATA);
}

START_TEST(a_store_pair_waits_for_the_data_of_both_halves)
{
    assert_rate(run_loop(store_beside_a_slow_tail, "fusion=none"), CYCLES, 1 + 3, 1);
    assert_rate(run_loop(store_beside_a_slow_tail, ""), CYCLES, 3 + 1 + 3, 1);
}
END_TEST

START_TEST(a_pair_forms_only_while_its_head_is_in_the_decode_queue)
{
    /* One instruction a cycle leaves the queue as the next arrives, unless rename is held up. */
    row = 0;
    assert_rate(run_loop(two_neighbours, "decode_width=1"), PAIRS_SBR_CONTIGUOUS, 0, 1);
    assert_rate(run_loop(two_neighbours, "decode_width=1 rob_entries=1"), PAIRS_SBR_CONTIGUOUS, 1,
                1);
}
END_TEST

/* Each half has a stream of lines to itself. */
static void chase_with_a_straddling_pair(struct program *program, unsigned trip)
{
    uint64_t base = DATA + UINT64_C(4) * LINE * trip;
    emit_access(program, RISCV_OP_LD, A, LINE - 8, BASE, base);
    emit_access(program, RISCV_OP_LD, B, LINE, BASE, base);
    emit(program, RISCV_OP_ADD, BASE, A, B);
}

START_TEST(the_prefetcher_sees_only_the_head_of_a_pair)
{
    struct tally apart = run_loop(chase_with_a_straddling_pair, "fusion=none");
    assert_rate(apart, L1D_PREFETCHES, 2, 1);
    assert_rate(apart, L1D_MISSES, 0, 1);

    struct tally fused = run_loop(chase_with_a_straddling_pair, "");
    assert_rate(fused, L1D_PREFETCHES, 1, 1);
    assert_rate(fused, L1D_MISSES, 1, 1);
}
END_TEST

static void load_across_a_store_pair(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, RISCV_OP_SW, A, 0, BASE, DATA);
    emit_access(program, RISCV_OP_SW, A, 4, BASE, DATA);
    emit_access(program, RISCV_OP_LD, A, 0, BASE, DATA);
}

START_TEST(the_halves_of_a_store_pair_do_not_forward_as_one)
{
    /* The pair issues, commits and is written, and then the load issues again. */
    struct tally tally = run_loop(load_across_a_store_pair, "");
    assert_rate(tally, PAIRS_SBR_CONTIGUOUS, 1, 1);
    assert_rate(tally, FORWARDED_LOADS, 0, 1);
    assert_rate(tally, CYCLES, 1 + 1 + 1 + 3, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, each_mode_fuses_its_own_pairs, neighbours);
    tcase_add_loop_test(tests, a_pair_takes_one_slot_one_port_and_one_access, 0, 2);
    tcase_add_loop_test(tests, a_pair_that_straddles_two_lines_makes_two_accesses, 0, 2);
    tcase_add_test(tests, a_straddling_pair_answers_a_cycle_later);
    tcase_add_test(tests, both_results_of_a_pair_arrive_together);
    tcase_add_test(tests, a_store_pair_waits_for_the_data_of_both_halves);
    tcase_add_test(tests, a_pair_forms_only_while_its_head_is_in_the_decode_queue);
    tcase_add_test(tests, the_prefetcher_sees_only_the_head_of_a_pair);
    tcase_add_test(tests, the_halves_of_a_store_pair_do_not_forward_as_one);
}
