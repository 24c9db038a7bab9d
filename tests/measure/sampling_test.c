/* Estimates from samples, against full runs and the textbook's interval. */
#include <math.h>

#include "measure/rig.h"
#include "measure/samples.h"

/* Two-sided 95% points of Student's t, from published tables. */
static const struct {
    unsigned freedom;
    double t;
} quantiles[] = {{1, 12.706}, {5, 2.571}, {11, 2.201}, {19, 2.093}, {29, 2.045}, {99, 1.984}};

/* A tenth is sampled. Samples of 90 and 110 cycles in turn all lie 10 from their mean. */
START_TEST(the_interval_is_students)
{
    unsigned count = quantiles[_i].freedom + 1;
    struct sample_sums sums = {0};
    for (unsigned index = 0; index < count; index++) {
        sample_sums_add(&sums, 50, index % 2 ? 90 : 110);
    }

    double error_of_mean = 10 / sqrt(count - 1) * sqrt(1 - 0.1);
    double t = sample_sums_error(&sums, UINT64_C(500) * count) / (10 * count * error_of_mean);
    ck_assert_double_eq_tol(t, quantiles[_i].t, 0.001);
}
END_TEST

START_TEST(one_sample_gives_no_interval)
{
    struct sample_sums sums = {0};
    sample_sums_add(&sums, 50, 90);
    ck_assert(isinf(sample_sums_error(&sums, 500)));
}
END_TEST

static const char quick_core[] = "perfect_caches=on perfect_branches=on llc_banks=1";

/* Half of every 2,000 instructions take 3 cycles and half take 1, in step with the period. */
static void emit_phases(struct program *program, unsigned periods)
{
    for (unsigned index = 0; index < periods * 2000; index++) {
        emit(program, index % 2000 < 1000 ? RISCV_OP_MUL : RISCV_OP_ADD, A, A, A);
    }
}

START_TEST(the_interval_holds_the_truth_though_the_program_has_the_same_period)
{
    enum {
        PERIODS = 40,
        SEEDS = 60
    };
    struct program program = {0};
    emit_phases(&program, PERIODS);
    const double truth = PERIODS * (1000 * 3 + 1000 * 1);

    unsigned hits = 0;
    double sum = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        fusesim_core *core = create_core(quick_core);
        set_region(core, (fusesim_region){.sample_period = 2000,
                                          .sample_instructions = 50,
                                          .warmup_instructions = 20,
                                          .sample_seed = seed});
        feed_in_batches(core, &program, 512);

        fusesim_coverage coverage = coverage_of(core);
        double cycles = (double)count_of(core, "cycles");
        ck_assert_uint_eq(coverage.samples, PERIODS);
        ck_assert_uint_eq(count_of(core, "instructions"), program.records.count);
        ck_assert_double_lt(coverage.cycles_error, truth / 5);
        hits += fabs(cycles - truth) <= coverage.cycles_error;
        sum += cycles;
        fusesim_core_destroy(core);
    }

    /* At 95%, more than 8 misses in 60 has a chance of 0.3%. The mean's deviation is 1%. */
    ck_assert_uint_ge(hits, SEEDS - 8);
    ck_assert_double_eq_tol(sum / SEEDS, truth, 0.03 * truth);
    arena_release(&program.arena);
}
END_TEST

START_TEST(an_estimate_is_near_the_full_run_and_its_breakdown_adds_up)
{
    struct program program = {0};
    emit_medley(&program, 20000);
    fusesim_core *full = create_core("");
    fusesim_core *sampled = create_core("");
    set_region(sampled, (fusesim_region){.sample_period = 3000,
                                         .sample_instructions = 700,
                                         .warmup_instructions = FUSESIM_WARMUP_ALL});
    feed_in_batches(full, &program, 512);
    feed(sampled, &program);

    uint64_t cycles = count_of(sampled, "cycles");
    ck_assert_double_eq_tol((double)cycles, (double)count_of(full, "cycles"),
                            coverage_of(sampled).cycles_error);
    ck_assert_uint_eq(count_of(sampled, "instructions"), count_of(full, "instructions"));
    ck_assert_uint_eq(
        count_of(sampled, "top_down.retiring") + count_of(sampled, "top_down.bad_speculation") +
            count_of(sampled, "top_down.front_end") + count_of(sampled, "top_down.memory_bound") +
            count_of(sampled, "top_down.core_bound"),
        cycles);
    fusesim_core_destroy(full);
    fusesim_core_destroy(sampled);
}
END_TEST

/* A chase through 2,000 lines fits only the L2, at 23 cycles a load. Its first lap is left out. */
START_TEST(caches_follow_what_lies_between_samples)
{
    struct program program = {0};
    for (uint64_t load = 0; load < 6000; load++) {
        emit_access(&program, RISCV_OP_LD, A, 0, A, DATA + load % 2000 * LINE);
        emit_transfer(&program, RISCV_OP_JAL, X0, X0, CODE);
    }
    fusesim_core *core = create_core("prefetch_degree=0");
    set_region(core, (fusesim_region){.scope = _i == 0 ? FUSESIM_SCOPE_RUN : FUSESIM_SCOPE_FUNCTION,
                                      .function_address = _i == 0 ? 0 : CODE,
                                      .skip_instructions = 4000,
                                      .sample_period = 2000,
                                      .sample_instructions = 20,
                                      .warmup_instructions = 20});
    feed(core, &program);

    ck_assert_uint_eq(count_of(core, "cycles"), UINT64_C(4000) * 23);
    fusesim_core_destroy(core);
}
END_TEST

START_TEST(samples_that_fill_their_periods_are_the_full_run)
{
    struct program program = {0};
    emit_medley(&program, 1000);
    fusesim_core *core = create_core("");
    set_region(core, (fusesim_region){.sample_period = 7, .sample_instructions = 7});
    feed_in_batches(core, &program, 512);

    ck_assert_uint_eq(coverage_of(core).samples, (program.records.count + 6) / 7);
    ck_assert_double_eq(coverage_of(core).cycles_error, 0);
    ck_assert_uint_eq(count_of(core, "cycles"), run_program(&program, "").of[COUNTER_CYCLES]);
    fusesim_core_destroy(core);
}
END_TEST

/* Visits of 30 instructions, so that each sample of 100 is gathered from several. */
START_TEST(the_period_counts_only_the_regions_instructions)
{
    struct program program = {0};
    emit_multiplies(&program, 200 * 50);
    for (size_t visit = 0; visit < 200; visit++) {
        program.records.items[50 * visit + 10].instruction.encoding = FUSESIM_BEGIN_ENCODING;
        program.records.items[50 * visit + 41].instruction.encoding = FUSESIM_END_ENCODING;
    }
    fusesim_core *core = create_core(_i == 0 ? quick_core : "functional=on");
    set_region(core, (fusesim_region){.scope = FUSESIM_SCOPE_MARKERS,
                                      .sample_period = 1000,
                                      .sample_instructions = 100,
                                      .warmup_instructions = 10});
    feed(core, &program);

    fusesim_coverage coverage = coverage_of(core);
    ck_assert_uint_eq(count_of(core, "instructions"), 6000);
    ck_assert_uint_eq(coverage.samples, _i == 0 ? 6 : 0);
    ck_assert_uint_eq(coverage.measured_instructions, _i == 0 ? 600 : 6000);
    ck_assert_uint_eq(coverage.measured_cycles, _i == 0 ? 1800 : 0);
    fusesim_core_destroy(core);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, the_interval_is_students, quantiles);
    tcase_add_test(tests, one_sample_gives_no_interval);
    tcase_add_test(tests, the_interval_holds_the_truth_though_the_program_has_the_same_period);
    tcase_add_test(tests, an_estimate_is_near_the_full_run_and_its_breakdown_adds_up);
    tcase_add_loop_test(tests, caches_follow_what_lies_between_samples, 0, 2);
    tcase_add_test(tests, samples_that_fill_their_periods_are_the_full_run);
    tcase_add_loop_test(tests, the_period_counts_only_the_regions_instructions, 0, 2);
}
