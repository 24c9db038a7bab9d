/* Prefetch instructions, against hand arithmetic. */
#include "core/pipeline.h"
#include "core/program.h"
#include "harness/suite.h"

#define NO_STRIDES "prefetch_degree=0 "

enum {
    HIT_CYCLES = 3,
    FILL_CYCLES = 20 + 65 + 100,
    DIVIDE_CYCLES = 18,
};

static enum riscv_opcode opcode = RISCV_OP_PREFETCH_R;

static uint64_t new_line(unsigned trip)
{
    return DATA + (uint64_t)trip * LINE;
}

static void prefetch_one_line(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, opcode, X0, 0, BASE, DATA);
    emit_access(program, RISCV_OP_LD, A, 8, BASE, DATA);
    emit_access(program, opcode, X0, 32, BASE, DATA);
}

START_TEST(a_prefetch_takes_a_slot_and_a_load_port_but_is_no_load)
{
    struct tally tally = run_loop(prefetch_one_line, "load_ports=1");
    assert_rate(tally, CYCLES, 3, 1);
    assert_rate(tally, PREFETCHES_ISSUED, 2, 1);
    assert_rate(tally, PREFETCHES_FILLS, 0, 1);
    assert_rate(tally, L1D_READS, 3, 1);
    assert_rate(tally, LOADS, 1, 1);
    assert_rate(run_loop(prefetch_one_line, "rename_width=1"), CYCLES, 4, 1);
}
END_TEST

START_TEST(not_even_a_wildcard_fuses_a_prefetch)
{
    struct tally tally =
        run_loop(prefetch_one_line, "register_read_ports=4" RULES("rule all: * + ld"));
    assert_rate(tally, PAIRS_IDIOM, 0, 1);
}
END_TEST

static void prefetch_a_new_line(struct program *program, unsigned trip)
{
    emit_access(program, opcode, X0, 0, BASE, new_line(trip));
}

static const enum riscv_opcode data_prefetches[] = {RISCV_OP_PREFETCH_R, RISCV_OP_PREFETCH_W};

START_TEST(fills_overlap_up_to_the_limit_of_misses)
{
    opcode = data_prefetches[_i];
    struct tally tally = run_loop(prefetch_a_new_line, "");
    assert_rate(tally, CYCLES, FILL_CYCLES, 16);
    assert_rate(tally, PREFETCHES_FILLS, 1, 1);
    assert_rate(tally, LLC_MISSES, 1, 1);
    assert_rate(tally, L1D_MISSES, 0, 1);
    assert_rate(tally, L1D_PREFETCHES, 0, 1);
    assert_rate(run_loop(prefetch_a_new_line, "l1d_outstanding_misses=1"), CYCLES, FILL_CYCLES, 1);
    assert_rate(run_loop(prefetch_a_new_line, "perfect_caches=1"), PREFETCHES_FILLS, 0, 1);
    opcode = RISCV_OP_PREFETCH_R;
}
END_TEST

static uint64_t cycles_of_one(enum riscv_opcode only)
{
    struct program program = {0};
    emit_access(&program, only, X0, 0, BASE, DATA);
    return run_program(&program, "").of[COUNTER_CYCLES];
}

START_TEST(a_prefetch_commits_without_its_data)
{
    ck_assert_uint_eq(cycles_of_one(RISCV_OP_PREFETCH_R) - 1,
                      cycles_of_one(RISCV_OP_LD) - HIT_CYCLES - FILL_CYCLES);
}
END_TEST

static const struct chase {
    enum riscv_opcode opcode;
    unsigned base; /* BASE is ready before the divisions, and A after them. */
    bool is_mapped;
    unsigned divisions;
    unsigned cycles;
} chases[] = {
    {RISCV_OP_PREFETCH_R, BASE, true, 2, FILL_CYCLES + HIT_CYCLES},
    {RISCV_OP_PREFETCH_R, BASE, true, 12, 12 * DIVIDE_CYCLES + HIT_CYCLES},
    {RISCV_OP_PREFETCH_R, A, true, 2, 2 * DIVIDE_CYCLES + FILL_CYCLES + HIT_CYCLES},
    {RISCV_OP_PREFETCH_R, BASE, false, 2, 2 * DIVIDE_CYCLES + FILL_CYCLES + HIT_CYCLES},
    {RISCV_OP_PREFETCH_I, BASE, true, 2, 2 * DIVIDE_CYCLES + FILL_CYCLES + HIT_CYCLES},
};

static struct chase chase;

/* Each load gives the next base, and a chain of divisions delays the load that uses it. */
static void chase_behind_divisions(struct program *program, unsigned trip)
{
    for (unsigned count = 0; count < chase.divisions; count++) {
        emit(program, RISCV_OP_DIV, A, count == 0 ? BASE : A, B);
    }
    emit_access(program, chase.opcode, X0, 0, chase.base,
                chase.is_mapped ? new_line(trip) : NO_ADDRESS);
    emit_access(program, RISCV_OP_LD, BASE, 0, A, new_line(trip));
}

START_TEST(a_load_waits_for_what_is_left_of_the_fill)
{
    chase = chases[_i];
    bool fetches = chase.is_mapped && chase.opcode != RISCV_OP_PREFETCH_I;
    struct tally tally = run_loop(chase_behind_divisions, NO_STRIDES "divide_cycles=18");
    assert_rate(tally, CYCLES, chase.cycles, 1);
    assert_rate(tally, PREFETCHES_FILLS, fetches, 1);
    assert_rate(tally, PREFETCHES_DROPPED, !fetches, 1);
    assert_rate(tally, L1D_MISSES, !fetches, 1);
}
END_TEST

START_TEST(a_prefetch_of_data_warms_the_caches)
{
    struct program program = {0};
    emit_access(&program, RISCV_OP_PREFETCH_R, X0, 0, BASE, new_line(0));
    emit_access(&program, RISCV_OP_PREFETCH_I, X0, 0, BASE, new_line(1));
    emit_access(&program, RISCV_OP_LD, A, 0, BASE, new_line(0));
    emit_access(&program, RISCV_OP_LD, A, 0, OTHER_BASE, new_line(1));

    struct settings settings = parse_settings("");
    struct rule_set rules;
    struct diagnostic error;
    parse_rules("", &rules);
    struct pipeline *pipeline = pipeline_create(&settings, &rules);
    pipeline_warm(pipeline, program.records.items, 2);
    ck_assert(pipeline_consume(pipeline, program.records.items + 2, 2, &error) &&
              pipeline_drain(pipeline, &error));
    ck_assert_uint_eq(pipeline_counters(pipeline)[COUNTER_L1D_MISSES], 1);
    pipeline_destroy(pipeline);
    arena_release(&program.arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_prefetch_takes_a_slot_and_a_load_port_but_is_no_load);
    tcase_add_test(tests, not_even_a_wildcard_fuses_a_prefetch);
    add_table_test(tests, fills_overlap_up_to_the_limit_of_misses, data_prefetches);
    tcase_add_test(tests, a_prefetch_commits_without_its_data);
    add_table_test(tests, a_load_waits_for_what_is_left_of_the_fill, chases);
    tcase_add_test(tests, a_prefetch_of_data_warms_the_caches);
}
