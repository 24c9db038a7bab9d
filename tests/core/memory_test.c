/* Caches, the prefetcher, forwarding and memory order, against hand arithmetic. */
#include "core/program.h"
#include "harness/suite.h"

/* 16, 64 and 256 lines. Walking a ring of more lines than an LRU cache holds always misses. */
#define SMALL "prefetch_degree=0 l1d_bytes=1K l2_bytes=4K llc_banks=2 llc_bank_bytes=8K "

static const struct {
    unsigned lines;
    unsigned cycles;
    unsigned levels_missed;
} rings[] = {{16, 3, 0}, {48, 3 + 20, 1}, {200, 3 + 20 + 65, 2}, {600, 3 + 20 + 65 + 100, 3}};

static unsigned ring_lines;

static void chase_pointer(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, BASE, 0, BASE, DATA + (uint64_t)(trip % ring_lines) * LINE);
}

START_TEST(load_to_use_adds_up_the_levels_passed)
{
    ring_lines = rings[_i].lines;
    struct tally tally = run_loop(chase_pointer, SMALL);
    assert_rate(tally, CYCLES, rings[_i].cycles, 1);
    assert_rate(tally, L1D_MISSES, rings[_i].levels_missed >= 1, 1);
    assert_rate(tally, L2_MISSES, rings[_i].levels_missed >= 2, 1);
    assert_rate(tally, LLC_MISSES, rings[_i].levels_missed >= 3, 1);
}
END_TEST

static void load_a_new_line(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, A, 0, BASE, DATA + (uint64_t)trip * LINE);
}

static void store_to_a_new_line(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_SD, A, 0, BASE, DATA + (uint64_t)trip * LINE);
}

START_TEST(misses_overlap_up_to_the_tightest_limit)
{
    assert_rate(run_loop(load_a_new_line, SMALL), CYCLES, 20 + 65 + 100, 16);
    assert_rate(run_loop(store_to_a_new_line, SMALL), CYCLES, 20 + 65 + 100, 16);
    assert_rate(run_loop(load_a_new_line, SMALL "l2_outstanding_misses=4"), CYCLES, 65 + 100, 4);
    assert_rate(run_loop(load_a_new_line, SMALL "llc_outstanding_misses=2"), CYCLES, 100, 2);
}
END_TEST

START_TEST(the_prefetcher_runs_three_lines_ahead)
{
    /* A line is asked for when the load three lines before it issues: four loads per miss time. */
    ring_lines = UINT32_MAX;
    struct tally tally = run_loop(chase_pointer, "");
    assert_rate(tally, L1D_MISSES, 0, 1);
    assert_rate(tally, L1D_PREFETCHES, 1, 1);
    assert_rate(tally, CYCLES, 3 + 20 + 65 + 100, 4);
}
END_TEST

static void chase_at_random(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, BASE, 0, BASE, DATA + (uint64_t)trip * trip * LINE);
}

START_TEST(the_prefetcher_ignores_an_unsteady_stride)
{
    assert_rate(run_loop(chase_at_random, ""), L1D_PREFETCHES, 0, 1);
}
END_TEST

static void chase_across_lines(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, RISCV_OP_LD, BASE, LINE - 4, BASE, DATA);
}

START_TEST(a_misaligned_load_across_two_lines_reads_twice)
{
    struct tally tally = run_loop(chase_across_lines, "");
    assert_rate(tally, CYCLES, 1 + 3, 1);
    assert_rate(tally, L1D_READS, 2, 1);
}
END_TEST

static const struct {
    enum riscv_opcode opcode;
    unsigned writes;
} atomics[] = {{RISCV_OP_LR_W, 0}, {RISCV_OP_LR_D, 0}, {RISCV_OP_SC_D, 1}, {RISCV_OP_AMOADD_W, 1}};

static enum riscv_opcode atomic_opcode;

static void one_atomic(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, atomic_opcode, A, 0, BASE, DATA);
}

START_TEST(an_atomic_runs_alone_and_writes_unless_it_only_reserves)
{
    atomic_opcode = atomics[_i].opcode;
    struct tally tally = run_loop(one_atomic, "");

    /* The atomic and the jump each issue a cycle after rename, once the other has committed. */
    assert_rate(tally, CYCLES, (1 + 3) + (1 + 1), 1);
    assert_rate(tally, L1D_READS, 1, 1);
    assert_rate(tally, L1D_WRITES, atomics[_i].writes, 1);
}
END_TEST

/*
 * A value goes round through memory. Forwarded, it takes a cycle to enter the store queue and 3 to
 * be loaded. Otherwise the store must also commit and be written, and the load must issue again.
 */
static const struct {
    enum riscv_opcode store;
    int store_offset;
    enum riscv_opcode load;
    int load_offset;
    unsigned cycles;
    bool forwards;
} round_trips[] = {
    {RISCV_OP_SD, 0, RISCV_OP_LD, 0, 1 + 3, true},
    {RISCV_OP_SD, 0, RISCV_OP_LB, 7, 1 + 3, true},
    {RISCV_OP_SD, 5, RISCV_OP_LW, 9, 1 + 3, true},
    {RISCV_OP_SW, 0, RISCV_OP_LD, 0, 1 + 1 + 1 + 3, false},
    {RISCV_OP_SB, 9, RISCV_OP_LW, 6, 1 + 1 + 1 + 3, false},
    {RISCV_OP_SW, 0, RISCV_OP_LW, 4, 1, false},    /* No overlap, so no chain. */
    {RISCV_OP_SD, 0, RISCV_OP_LD, 8192, 1, false}, /* Nor here, though the buckets collide. */
};

static unsigned row;

static void store_then_load(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, round_trips[row].store, A, round_trips[row].store_offset, BASE, DATA);
    emit_access(program, round_trips[row].load, A, round_trips[row].load_offset, BASE, DATA);
}

START_TEST(a_store_forwards_only_when_it_covers_the_load)
{
    row = _i;
    struct tally tally = run_loop(store_then_load, "");
    assert_rate(tally, CYCLES, round_trips[row].cycles, 1);
    assert_rate(tally, FORWARDED_LOADS, round_trips[row].forwards, 1);
    assert_rate(tally, ORDER_VIOLATIONS, 0, 1);
}
END_TEST

static void late_store_then_load(struct program *program, uint64_t load_address)
{
    emit(program, RISCV_OP_DIV, OTHER_BASE, A, X0);
    emit_access(program, RISCV_OP_SD, X0, 0, OTHER_BASE, DATA);
    emit_access(program, RISCV_OP_LD, A, 0, BASE, load_address);
}

static void always_conflicts(struct program *program, unsigned trip)
{
    (void)trip;
    late_store_then_load(program, DATA);
}

static void never_conflicts(struct program *program, unsigned trip)
{
    (void)trip;
    late_store_then_load(program, DATA + 8);
}

static void rarely_conflicts(struct program *program, unsigned trip)
{
    late_store_then_load(program, trip % 200 == 100 ? DATA : DATA + 8);
}

START_TEST(a_load_runs_ahead_of_an_unknown_store_address)
{
    /* Nothing chains the trips, so the two dividers set the pace. */
    assert_rate(run_loop(never_conflicts, ""), CYCLES, 18, 2);
}
END_TEST

START_TEST(a_load_that_ran_ahead_wrongly_learns_to_wait)
{
    struct tally tally = run_loop(always_conflicts, "");
    assert_rate(tally, CYCLES, 18 + 1 + 3, 1);
    assert_rate(tally, ORDER_VIOLATIONS, 0, 1);
}
END_TEST

START_TEST(a_rare_conflict_is_forgotten_and_flushes_again)
{
    assert_rate(run_loop(rarely_conflicts, "rob_entries=32"), ORDER_VIOLATIONS, 1, 200);
}
END_TEST

START_TEST(a_violation_fetches_the_load_again)
{
    struct program stale = {0};
    struct program harmless = {0};
    late_store_then_load(&stale, DATA);
    late_store_then_load(&harmless, DATA + 8);
    const char *settings = "memory_latency_cycles=1 llc_latency_cycles=1 l2_latency_cycles=1";
    struct tally flushed = run_program(&stale, settings);
    struct tally clean = run_program(&harmless, settings);

    /*
     * Both would end when the store's address is known. From then, the redirect takes 3 cycles,
     * fetch to issue takes 5, and the load 3.
     */
    ck_assert_uint_eq(flushed.of[COUNTER_ORDER_VIOLATIONS], 1);
    ck_assert_uint_eq(flushed.of[COUNTER_CYCLES], clean.of[COUNTER_CYCLES] + 3 + 5 + 3);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, load_to_use_adds_up_the_levels_passed, rings);
    tcase_add_test(tests, misses_overlap_up_to_the_tightest_limit);
    tcase_add_test(tests, the_prefetcher_runs_three_lines_ahead);
    tcase_add_test(tests, the_prefetcher_ignores_an_unsteady_stride);
    tcase_add_test(tests, a_misaligned_load_across_two_lines_reads_twice);
    add_table_test(tests, an_atomic_runs_alone_and_writes_unless_it_only_reserves, atomics);
    add_table_test(tests, a_store_forwards_only_when_it_covers_the_load, round_trips);
    tcase_add_test(tests, a_load_runs_ahead_of_an_unknown_store_address);
    tcase_add_test(tests, a_load_that_ran_ahead_wrongly_learns_to_wait);
    tcase_add_test(tests, a_rare_conflict_is_forgotten_and_flushes_again);
    tcase_add_test(tests, a_violation_fetches_the_load_again);
}
