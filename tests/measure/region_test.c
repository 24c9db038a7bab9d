/* What a region's statistics cover, and what warm-up does. */
#include <string.h>

#include "api/handles.h"
#include "measure/rig.h"

static fusesim_core *measure(const struct program *program, const char *settings,
                             fusesim_region region)
{
    fusesim_core *core = create_core(settings);
    set_region(core, region);
    feed_in_batches(core, program, 77);
    return core;
}

START_TEST(a_short_region_pays_for_no_filling_or_draining)
{
    struct program program = {0};
    emit_multiplies(&program, 5000);
    fusesim_core *core = measure(&program, "perfect_caches=on",
                                 (fusesim_region){.skip_instructions = 2000,
                                                  .most_instructions = 10,
                                                  .warmup_instructions = 500});

    ck_assert_uint_eq(count_of(core, "instructions"), 10);
    ck_assert_uint_eq(count_of(core, "cycles"), 30);
    ck_assert_uint_lt(coverage_of(core).timed_instructions, 500 + 10 + 400);
    fusesim_core_destroy(core);
    arena_release(&program.arena);
}
END_TEST

static const char *const cores[] = {"fusion=none", "fusion=cons-sbr64", "fusion=helios"};

START_TEST(neighbouring_regions_add_up_to_the_whole_run)
{
    struct program program = {0};
    emit_medley(&program, 1000);
    fusesim_core *whole = create_core(cores[_i]);
    feed_in_batches(whole, &program, 1000);

    uint64_t sums[COUNTER_ARRAY_SIZE] = {0};
    uint64_t counters[COUNTER_ARRAY_SIZE];
    fusesim_region region = {.most_instructions = 1777, .warmup_instructions = FUSESIM_WARMUP_ALL};
    for (; region.skip_instructions < program.records.count; region.skip_instructions += 1777) {
        fusesim_core *part = measure(&program, cores[_i], region);
        front_read(&part->front, counters);
        for (size_t counter = 0; counter < COUNTER_COUNT; counter++) {
            sums[counter] += counters[counter];
        }
        fusesim_core_destroy(part);
    }

    struct tally expected = run_program(&program, cores[_i]);
    ck_assert_mem_eq(sums, expected.of, COUNTER_COUNT * sizeof *sums);
    ck_assert_uint_eq(sums[COUNTER_CYCLES], count_of(whole, "cycles"));
    fusesim_core_destroy(whole);
}
END_TEST

START_TEST(a_region_counts_its_own_branches_and_not_those_fetched_meanwhile)
{
    struct program program = {0};
    emit_multiplies(&program, 100);
    for (unsigned jump = 0; jump < 100; jump++) {
        emit_transfer(&program, RISCV_OP_BNE, X0, B, program.pc + 4);
    }
    fusesim_core *core =
        measure(&program, "perfect_caches=on", (fusesim_region){.most_instructions = 107});

    ck_assert_uint_eq(count_of(core, "branches.executed"), 7);
    fusesim_core_destroy(core);
    arena_release(&program.arena);
}
END_TEST

static const struct {
    fusesim_scope scope;
    uint64_t warmup;
    uint64_t misses;
} warmups[] = {
    {FUSESIM_SCOPE_RUN, 0, 100},       {FUSESIM_SCOPE_RUN, 1031, 70},
    {FUSESIM_SCOPE_MARKERS, 0, 100},   {FUSESIM_SCOPE_MARKERS, 1031, 70},
    {FUSESIM_SCOPE_MARKERS, 50000, 0}, {FUSESIM_SCOPE_MARKERS, FUSESIM_WARMUP_ALL, 0},
};

/* 100 lines are read, then come 1,000 multiplies and a marker, and the lines are read again. */
START_TEST(a_warm_up_covers_exactly_the_instructions_before)
{
    struct program program = {0};
    for (unsigned pass = 0; pass < 2; pass++) {
        for (uint64_t line = 0; line < 100; line++) {
            emit_access(&program, RISCV_OP_LD, A, 0, A, DATA + line * LINE);
        }
        emit_multiplies(&program, pass == 0 ? 1001 : 0);
    }
    program.records.items[1100].instruction.encoding = FUSESIM_BEGIN_ENCODING;

    fusesim_region region = {.scope = warmups[_i].scope, .warmup_instructions = warmups[_i].warmup};
    region.skip_instructions = region.scope == FUSESIM_SCOPE_RUN ? 1101 : 0;
    fusesim_core *core = measure(&program, "prefetch_degree=0", region);

    /* The first load issues in the cycle in which the marker commits, just after it. */
    ck_assert_uint_eq(count_of(core, "loads"), 100);
    ck_assert_uint_eq(count_of(core, "l1d.misses"), warmups[_i].misses);
    fusesim_core_destroy(core);
    arena_release(&program.arena);
}
END_TEST

START_TEST(a_region_is_over_once_its_last_instruction_has_committed)
{
    struct program program = {0};
    emit_multiplies(&program, 1000);
    fusesim_core *core = create_core("");
    set_region(core, (fusesim_region){.most_instructions = 100});

    assert_ok(core_consume(core, program.records.items, 101));
    ck_assert(!coverage_of(core).is_over);
    assert_ok(core_consume(core, program.records.items + 101, 899));
    ck_assert(coverage_of(core).is_over);
    ck_assert_uint_eq(count_of(core, "instructions"), 100);
    fusesim_core_destroy(core);
    arena_release(&program.arena);
}
END_TEST

static const struct {
    fusesim_region region;
    const char *message;
} unreached[] = {
    {{.skip_instructions = 10}, "10 are skipped, and the scope held 10"},
    {{.scope = FUSESIM_SCOPE_MARKERS}, "no marker began"},
    {{.scope = FUSESIM_SCOPE_FUNCTION, .function_address = 0x42}, "0x42 was never called"},
    {{.scope = FUSESIM_SCOPE_FUNCTION, .function_address = CODE, .skip_visits = 2}, "there were 1"},
    {{.sample_period = 1000000000, .sample_instructions = 1}, "did not reach a sample"},
};

START_TEST(a_region_that_is_never_reached_has_no_statistics)
{
    struct program program = {0};
    emit_multiplies(&program, 10);
    fusesim_core *core = measure(&program, "", unreached[_i].region);

    double value;
    ck_assert_int_eq(fusesim_core_statistic(core, "cycles", &value), FUSESIM_ERROR_STATE);
    ck_assert_ptr_nonnull(strstr(fusesim_core_error(core), unreached[_i].message));
    fusesim_core_destroy(core);
    arena_release(&program.arena);
}
END_TEST

static const fusesim_region impossible[] = {
    {.scope = 3},
    {.function_address = CODE},
    {.skip_visits = 1},
    {.sample_period = 10},
    {.sample_instructions = 10},
    {.sample_period = 10, .sample_instructions = 11},
};

START_TEST(an_impossible_region_is_refused)
{
    fusesim_core *core = create_core("functional=on");
    fusesim_region region = impossible[_i];
    ck_assert_int_eq(fusesim_core_set_region(core, &region), FUSESIM_ERROR_ARGUMENT);
    region.size = sizeof region;
    ck_assert_int_eq(fusesim_core_set_region(core, &region), FUSESIM_ERROR_PARAMETER);
    fusesim_core_destroy(core);
}
END_TEST

START_TEST(a_region_cannot_come_late)
{
    struct program program = {0};
    emit_multiplies(&program, 1);
    fusesim_core *core = create_core("functional=on");
    feed(core, &program);

    fusesim_region region = {.size = sizeof region};
    ck_assert_int_eq(fusesim_core_set_region(core, &region), FUSESIM_ERROR_STATE);
    fusesim_core_destroy(core);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_short_region_pays_for_no_filling_or_draining);
    add_table_test(tests, neighbouring_regions_add_up_to_the_whole_run, cores);
    tcase_add_test(tests, a_region_counts_its_own_branches_and_not_those_fetched_meanwhile);
    add_table_test(tests, a_warm_up_covers_exactly_the_instructions_before, warmups);
    tcase_add_test(tests, a_region_is_over_once_its_last_instruction_has_committed);
    add_table_test(tests, a_region_that_is_never_reached_has_no_statistics, unreached);
    add_table_test(tests, an_impossible_region_is_refused, impossible);
    tcase_add_test(tests, a_region_cannot_come_late);
}
