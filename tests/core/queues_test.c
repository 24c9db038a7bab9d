/*
 * A full queue sets the pace by Little's law: entries, over the cycles for which each is held.
 * An entry is taken at rename and can be taken again in the cycle that frees it.
 */
#include "core/program.h"
#include "harness/suite.h"

static void three_multiplies(struct program *program, unsigned trip)
{
    (void)trip;
    for (unsigned index = 0; index < 3; index++) {
        emit(program, RISCV_OP_MUL, A, X0, X0);
    }
}

START_TEST(a_full_reorder_buffer_stops_rename)
{
    /* Four entries a trip, each held for 1 + 99 cycles. */
    struct tally tally = run_loop(three_multiplies, "multiply_cycles=99 rob_entries=40");
    assert_rate(tally, CYCLES, 100, 40 / 4);
    ck_assert_uint_gt(tally.of[COUNTER_STALL_ROB], tally.of[COUNTER_CYCLES] * 8 / 10);
    assert_rate(tally, STALL_LQ, 0, 1);
}
END_TEST

START_TEST(the_default_reorder_buffer_holds_256)
{
    struct tally tally = run_loop(three_multiplies, "multiply_cycles=639");
    ck_assert_double_eq_tol((double)tally.of[COUNTER_CYCLES], 640.0 * TRIPS * 4 / 256, 640);
}
END_TEST

START_TEST(a_full_issue_queue_stops_rename)
{
    /* One entry, held from rename until issue in the next cycle. */
    struct tally tally = run_loop(three_multiplies, "iq_entries=1");
    assert_rate(tally, CYCLES, 4, 1);
    assert_rate(tally, STALL_IQ, 4, 1);
}
END_TEST

static void two_loads(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, RISCV_OP_LD, A, 0, BASE, DATA);
    emit_access(program, RISCV_OP_LD, B, 8, BASE, DATA);
}

static void two_stores(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, RISCV_OP_SD, A, 0, BASE, DATA);
    emit_access(program, RISCV_OP_SD, B, 8, BASE, DATA);
}

START_TEST(a_full_load_queue_stops_rename)
{
    /* The default 80 entries, each held for 1 + 199 cycles. */
    struct tally tally = run_loop(two_loads, "fusion=none l1d_latency_cycles=199");
    assert_rate(tally, CYCLES, 200, 80 / 2);
    ck_assert_uint_gt(tally.of[COUNTER_STALL_LQ], tally.of[COUNTER_CYCLES] * 7 / 10);
    assert_rate(tally, STALL_ROB, 0, 1);
}
END_TEST

static void store_of_a_slow_value(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, RISCV_OP_SD, A, 0, BASE, DATA);
    emit(program, RISCV_OP_MUL, B, X0, X0);
}

START_TEST(a_full_store_queue_stops_rename)
{
    /* Rename, issue, commit, write: three cycles for each store when there is one entry. */
    struct tally tally = run_loop(two_stores, "fusion=none sq_entries=1");
    assert_rate(tally, CYCLES, 2 * 3, 1);
    assert_rate(tally, STALL_SQ, 2 * 3, 1);
}
END_TEST

START_TEST(the_default_store_queue_holds_50)
{
    /*
     * Store n + 50 is renamed when store n is written, with the multiply after it. That is done
     * 1 + 198 cycles later, when store n + 51 commits, to be written in the next cycle.
     */
    struct tally tally = run_loop(store_of_a_slow_value, "multiply_cycles=198");
    ck_assert_double_eq_tol((double)tally.of[COUNTER_CYCLES], 200.0 * TRIPS / 51, 200);
    ck_assert_uint_gt(tally.of[COUNTER_STALL_SQ], tally.of[COUNTER_CYCLES] * 7 / 10);
}
END_TEST

START_TEST(a_pair_takes_one_entry_of_each_queue)
{
    /* Two entries for a trip's pair and jump, where three were needed. */
    assert_rate(run_loop(two_loads, "l1d_latency_cycles=99 rob_entries=24"), CYCLES, 100, 24 / 2);
    assert_rate(run_loop(two_loads, "l1d_latency_cycles=99 lq_entries=10"), CYCLES, 100, 10);
    assert_rate(run_loop(two_loads, "iq_entries=1"), CYCLES, 2, 1);
    assert_rate(run_loop(two_stores, "sq_entries=1"), CYCLES, 3, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_full_reorder_buffer_stops_rename);
    tcase_add_test(tests, the_default_reorder_buffer_holds_256);
    tcase_add_test(tests, a_full_issue_queue_stops_rename);
    tcase_add_test(tests, a_full_load_queue_stops_rename);
    tcase_add_test(tests, a_full_store_queue_stops_rename);
    tcase_add_test(tests, the_default_store_queue_holds_50);
    tcase_add_test(tests, a_pair_takes_one_entry_of_each_queue);
}
