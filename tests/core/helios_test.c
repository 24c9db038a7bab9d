/*
 * Each rule and each known trap of pairs by prediction, on loops whose steady state can be worked
 * out by hand. Rename is one wide, so the decode queue is full and a cycle is a rename slot.
 */
#include "core/program.h"
#include "fusion/pair_predictor.h"
#include "harness/suite.h"

#define NARROW "rename_width=1 perfect_caches=on check_invariants=on "
#define HELIOS NARROW "fusion=helios "

/* Each trip has lines of its own, so that no pair forms across trips. */
static uint64_t line_of(unsigned trip)
{
    return DATA + UINT64_C(4) * LINE * trip;
}

static void pad(struct program *program, unsigned count)
{
    for (unsigned index = 0; index < count; index++) {
        emit(program, RISCV_OP_ADD, X0, X0, X0);
    }
}

static unsigned gap;

static void two_loads_apart(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, A, 0, BASE, line_of(trip));
    pad(program, gap);
    emit_access(program, RISCV_OP_LD, B, 8, OTHER_BASE, line_of(trip));
}

START_TEST(neighbours_with_different_bases_fuse_by_prediction)
{
    gap = 0;
    assert_rate(run_loop(two_loads_apart, NARROW "fusion=cons-sbr64"), CYCLES, 3, 1);
    for (unsigned mode = 0; mode < 2; mode++) {
        struct tally tally = run_loop(two_loads_apart, mode == 0 ? NARROW "fusion=cons" : HELIOS);
        assert_rate(tally, PAIRS_DBR, 1, 1);
        assert_rate(tally, CYCLES, 2, 1);
    }
}
END_TEST

START_TEST(a_distant_tail_takes_a_rename_slot_and_nothing_else)
{
    gap = 2;
    assert_rate(run_loop(two_loads_apart, NARROW "fusion=cons"), L1D_READS, 2, 1);

    struct tally tally = run_loop(two_loads_apart, HELIOS);
    assert_rate(tally, PAIRS_NON_CONSECUTIVE, 1, 1);
    assert_rate(tally, CATALYST_INSTRUCTIONS, 2, 1);
    assert_rate(tally, CYCLES, 5, 1);
    assert_rate(tally, L1D_READS, 1, 1);
    assert_rate(tally, LQ_WRITES, 1, 1);

    /* Four ROB entries a trip, where there were five. */
    assert_rate(run_loop(two_loads_apart, "fusion=helios commit_width=1 perfect_caches=on"), CYCLES,
                4, 1);
}
END_TEST

START_TEST(a_pair_fuses_after_three_sightings)
{
    /* A fence between trips lets each commit before the next is decoded, given a short queue. */
    struct program program = {0};
    gap = 1;
    for (unsigned trip = 0; trip < 10; trip++) {
        emit(&program, RISCV_OP_FENCE, X0, X0, X0);
        two_loads_apart(&program, trip);
        emit(&program, RISCV_OP_FENCE, X0, X0, X0);
        pad(&program, 4);
        emit_transfer(&program, RISCV_OP_JAL, X0, X0, CODE);
    }
    struct tally tally = run_program(&program, HELIOS "decode_queue_entries=4");
    ck_assert_uint_eq(tally.of[COUNTER_PAIRS_NON_CONSECUTIVE], 10 - 3);
}
END_TEST

START_TEST(the_distance_is_at_most_64)
{
    gap = 63;
    assert_rate(run_loop(two_loads_apart, "fusion=helios rename_width=1 decode_queue_entries=99"),
                PAIRS_NON_CONSECUTIVE, 1, 1);
    gap = 64;
    assert_rate(run_loop(two_loads_apart, "fusion=helios rename_width=1 decode_queue_entries=99"),
                FUSION_PREDICTIONS, 0, 1);
}
END_TEST

START_TEST(the_head_must_still_be_in_the_decode_queue)
{
    gap = 4;
    assert_rate(run_loop(two_loads_apart, HELIOS "decode_queue_entries=6"), PAIRS_NON_CONSECUTIVE,
                1, 1);
    assert_rate(run_loop(two_loads_apart, HELIOS "decode_queue_entries=5"), FUSION_PREDICTIONS, 0,
                1);
}
END_TEST

START_TEST(a_loop_that_fetch_limits_keeps_no_head_waiting)
{
    /* Fetch takes 6 and then 2, which rename keeps up with. The tail is in the second group. */
    gap = 5;
    struct tally tally = run_loop(two_loads_apart, "fusion=helios perfect_caches=on");
    assert_rate(tally, CYCLES, 2, 1);
    assert_rate(tally, FUSION_PREDICTIONS, 0, 1);

    tally = run_loop(two_loads_apart, "fusion=helios perfect_caches=on rename_width=2");
    assert_rate(tally, PAIRS_NON_CONSECUTIVE, 1, 1);
}
END_TEST

static void other_lines_between(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, A, 0, BASE, line_of(trip));
    for (unsigned index = 1; index <= gap; index++) {
        emit_access(program, RISCV_OP_LD, C, 0, index % 2 == 0 ? G : H,
                    line_of(trip + 10000 * index));
    }
    emit_access(program, RISCV_OP_LD, B, 8, OTHER_BASE, line_of(trip));
}

START_TEST(training_remembers_six_loads)
{
    gap = 5;
    assert_rate(run_loop(other_lines_between, HELIOS), PAIRS_NON_CONSECUTIVE, 1, 1);
    gap = 6;
    assert_rate(run_loop(other_lines_between, HELIOS), FUSION_PREDICTIONS, 0, 1);
}
END_TEST

static void three_overlapping(struct program *program, unsigned trip)
{
    for (unsigned index = 0; index < 6; index++) {
        emit_access(program, RISCV_OP_LD, X0, 0, A + index,
                    line_of(trip) + (uint64_t)(index % 3) * LINE);
    }
}

START_TEST(at_most_two_pairs_overlap)
{
    struct tally tally = run_loop(three_overlapping, HELIOS);
    assert_rate(tally, PAIRS_NON_CONSECUTIVE, 2, 1);
    assert_rate(tally, FUSION_UNFUSED, 1, 1);
    assert_rate(run_loop(three_overlapping, HELIOS "helios_overlap=3"), PAIRS_NON_CONSECUTIVE, 3,
                1);
}
END_TEST

/* The head feeds a divide, which gives the next trip's tail its address. */
static void tail_needs_a_slow_source(struct program *program, unsigned trip)
{
    emit(program, RISCV_OP_DIV, OTHER_BASE, A, X0);
    gap = 1;
    two_loads_apart(program, trip);
}

START_TEST(a_pair_waits_for_the_sources_of_its_tail)
{
    /* Apart, nothing chains the trips and two dividers set the pace. Fused, the head waits too. */
    assert_rate(run_loop(tail_needs_a_slow_source, NARROW "fusion=cons"), CYCLES, 18, 2);
    assert_rate(run_loop(tail_needs_a_slow_source, HELIOS), CYCLES, 18 + 3, 1);
}
END_TEST

static void slow_catalyst(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, A, 0, BASE, line_of(trip));
    emit(program, RISCV_OP_DIV, C, X0, X0);
    emit_access(program, RISCV_OP_LD, B, 8, OTHER_BASE, line_of(trip));
}

START_TEST(a_pair_commits_only_with_its_whole_catalyst)
{
    /* The one LQ entry is held from the head's rename until the divide, renamed next, is done. */
    struct tally tally = run_loop(slow_catalyst, HELIOS "lq_entries=1");
    assert_rate(tally, PAIRS_NON_CONSECUTIVE, 1, 1);
    assert_rate(tally, CYCLES, 1 + 1 + 18, 1);
}
END_TEST

static void tail_depends_on_head(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, A, 0, BASE, line_of(trip));
    emit(program, RISCV_OP_ADD, C, A, X0);
    emit(program, RISCV_OP_ADD, OTHER_BASE, X0, C);
    emit_access(program, RISCV_OP_LD, B, 8, OTHER_BASE, line_of(trip));
}

static void fence_between(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, A, 0, BASE, line_of(trip));
    emit(program, RISCV_OP_FENCE, X0, X0, X0);
    emit_access(program, RISCV_OP_LD, B, 8, BASE, line_of(trip));
}

static void store_between_stores(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_SD, A, 0, BASE, line_of(trip));
    emit_access(program, RISCV_OP_SD, A, 0, OTHER_BASE, line_of(trip + 10000));
    emit_access(program, RISCV_OP_SD, B, 8, BASE, line_of(trip));
}

static void base_moves_between_stores(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_SD, A, 0, BASE, line_of(trip));
    emit(program, RISCV_OP_ADDI, BASE, BASE, X0);
    emit_access(program, RISCV_OP_SD, B, 0, BASE, line_of(trip) + 8);
}

static loop_body *const unfused_at_rename[] = {tail_depends_on_head, fence_between,
                                               store_between_stores, base_moves_between_stores};

START_TEST(rename_unfuses_an_illegal_pair_without_a_flush)
{
    struct tally tally = run_loop(unfused_at_rename[_i], HELIOS "helios_store_history=2");
    assert_rate(tally, FUSION_PREDICTIONS, 1, 1);
    assert_rate(tally, FUSION_UNFUSED, 1, 1);
    assert_rate(tally, PAIRS_NON_CONSECUTIVE, 0, 1);
    assert_rate(tally, FUSION_MISPREDICTIONS, 0, 1);
}
END_TEST

static void fence_behind_a_waiting_head(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_SD, A, 0, BASE, line_of(trip));
    emit(program, RISCV_OP_FENCE, X0, X0, X0);
    emit_access(program, RISCV_OP_SD, B, 8, BASE, line_of(trip));
    emit(program, RISCV_OP_FENCE, X0, X0, X0);
}

START_TEST(a_head_that_is_unfused_in_an_idle_cycle_goes_on)
{
    assert_rate(run_loop(fence_behind_a_waiting_head, HELIOS), FUSION_UNFUSED, 1, 1);
}
END_TEST

static void dependence_is_overwritten(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, OTHER_BASE, 0, BASE, line_of(trip));
    emit(program, RISCV_OP_ADD, OTHER_BASE, BASE, X0);
    emit_access(program, RISCV_OP_LD, B, 8, OTHER_BASE, line_of(trip));
}

START_TEST(a_register_that_is_overwritten_no_longer_depends_on_the_head)
{
    assert_rate(run_loop(dependence_is_overwritten, HELIOS), PAIRS_NON_CONSECUTIVE, 1, 1);
}
END_TEST

static unsigned tail_base;

static void two_stores_apart(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_SD, A, 0, BASE, line_of(trip));
    pad(program, gap);
    emit_access(program, RISCV_OP_SD, B, 8, tail_base, line_of(trip));
}

START_TEST(a_store_pair_needs_one_base_register)
{
    gap = 1;
    tail_base = BASE;
    struct tally tally = run_loop(two_stores_apart, HELIOS);
    assert_rate(tally, PAIRS_NON_CONSECUTIVE, 1, 1);
    assert_rate(tally, SQ_WRITES, 1, 1);
    assert_rate(tally, L1D_WRITES, 1, 1);

    tail_base = OTHER_BASE;
    for (gap = 0; gap < 2; gap++) {
        assert_rate(run_loop(two_stores_apart, HELIOS), FUSION_PREDICTIONS, 0, 1);
    }
}
END_TEST

static int stray_offset;

static void tail_strays_now_and_then(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, A, 0, BASE, line_of(trip));
    pad(program, gap);
    emit_access(program, RISCV_OP_LD, B, 0, OTHER_BASE,
                line_of(trip) + (trip % 100 == 50 ? stray_offset : 8));
}

START_TEST(a_span_over_64_bytes_flushes_from_the_tail)
{
    gap = _i;
    stray_offset = 56;
    assert_rate(run_loop(tail_strays_now_and_then, HELIOS), FUSION_MISPREDICTIONS, 0, 1);

    stray_offset = 57;
    struct tally tally = run_loop(tail_strays_now_and_then, HELIOS);
    assert_rate(tally, FUSION_MISPREDICTIONS, 1, 100);

    /* The head is renamed once in every trip; so is a tail that is not fused, and no other. */
    uint64_t pairs = tally.of[COUNTER_PAIRS_DBR] + tally.of[COUNTER_PAIRS_NON_CONSECUTIVE];
    ck_assert_uint_eq(tally.of[COUNTER_LQ_WRITES], 2UL * TRIPS - pairs);

    /* Each flush resets the confidence, so the stray trip and at least three more go unfused. */
    ck_assert_uint_le(pairs, TRIPS - (1 + 3) * TRIPS / 100);
    ck_assert_uint_gt(pairs, TRIPS / 2);
}
END_TEST

/* A jump that is mispredicted in every trip, because its target is always new. */
static void misprediction_between(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, A, 0, BASE, line_of(trip));
    emit_transfer(program, RISCV_OP_JALR, X0, C, CODE + LINE + 4 * trip);
    emit_transfer(program, RISCV_OP_JAL, X0, X0, CODE + 16);
    emit_access(program, RISCV_OP_LD, B, 8, BASE, line_of(trip));
}

START_TEST(no_pair_spans_a_mispredicted_branch)
{
    assert_rate(run_loop(misprediction_between, HELIOS "perfect_branches=on"),
                PAIRS_NON_CONSECUTIVE, 1, 1);
    assert_rate(run_loop(misprediction_between, HELIOS), PAIRS_NON_CONSECUTIVE, 0, 1);
}
END_TEST

/* The distance to the head is 2 or 3, as the branch before it goes. */
static void distance_follows_a_branch(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, A, 0, BASE, line_of(trip));
    emit_transfer(program, RISCV_OP_BEQ, X0, X0, trip % 2 == 0 ? CODE + 12 : CODE + 8);
    pad(program, trip % 2);
    emit_access(program, RISCV_OP_LD, B, 8, BASE, line_of(trip));
}

START_TEST(branch_history_tells_two_distances_apart)
{
    struct tally tally = run_loop(distance_follows_a_branch, HELIOS);
    assert_rate(tally, PAIRS_NON_CONSECUTIVE, 1, 1);
    assert_rate(tally, CATALYST_INSTRUCTIONS, 1 + 2, 2);
}
END_TEST

/* Each tail's address is the other pair's head. */
static void crossed_pairs(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, A, 0, BASE, line_of(trip));
    emit_access(program, RISCV_OP_LD, B, 0, OTHER_BASE, line_of(trip) + LINE);
    emit_access(program, RISCV_OP_LD, C, 8, B, line_of(trip));
    emit_access(program, RISCV_OP_LD, D, 8, A, line_of(trip) + LINE);
}

/* The second pair's head needs the first's head, and the first's tail needs the second's tail. */
static void nested_pairs(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, A, 0, BASE, line_of(trip));
    emit_access(program, RISCV_OP_LD, B, 0, A, line_of(trip) + LINE);
    pad(program, 1);
    emit_access(program, RISCV_OP_LD, C, 8, OTHER_BASE, line_of(trip) + LINE);
    emit_access(program, RISCV_OP_LD, D, 8, C, line_of(trip));
}

START_TEST(two_pairs_never_wait_for_each_other)
{
    struct tally tally = run_loop(_i == 0 ? crossed_pairs : nested_pairs, HELIOS);
    assert_rate(tally, PAIRS_NON_CONSECUTIVE, 1, 1);
    assert_rate(tally, FUSION_UNFUSED, 1, 1);
    assert_rate(tally, FUSION_MISPREDICTIONS, 0, 1);
}
END_TEST

/* Now and then the tail reads what the catalyst stored, which came from the head. */
static void cycle_through_memory(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, A, 0, BASE, line_of(trip));
    emit_access(program, RISCV_OP_SD, A, 8, OTHER_BASE,
                line_of(trip % gap == 0 ? trip : trip + 10000));
    emit_access(program, RISCV_OP_LD, B, 8, BASE, line_of(trip));
}

/* Now and then a catalyst load needs a catalyst store to be written, which needs the commit. */
static void cycle_through_commit(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_LD, A, 0, BASE, line_of(trip));
    emit_access(program, RISCV_OP_SB, X0, 0, OTHER_BASE, line_of(trip) + LINE);
    pad(program, 1);
    emit_access(program, RISCV_OP_LD, C, 0, H, line_of(trip) + (trip % gap == 0 ? LINE : 2 * LINE));
    emit_access(program, RISCV_OP_LD, B, 8, BASE, line_of(trip));
}

START_TEST(a_cycle_through_memory_is_broken_by_a_flush_and_then_avoided)
{
    loop_body *body = _i == 0 ? cycle_through_memory : cycle_through_commit;
    gap = 200;
    struct tally rare = run_loop(body, HELIOS "rob_entries=32");
    assert_rate(rare, FUSION_MISPREDICTIONS, 1, 200);
    ck_assert_uint_gt(rare.of[COUNTER_PAIRS_NON_CONSECUTIVE], TRIPS / 2);

    gap = 1;
    struct tally always = run_loop(body, HELIOS);
    assert_rate(always, FUSION_MISPREDICTIONS, 0, 1);
    assert_rate(always, FUSION_UNFUSED, 1, 1);
}
END_TEST

START_TEST(a_catalyst_larger_than_the_reorder_buffer_unfuses)
{
    gap = 8;
    assert_rate(run_loop(two_loads_apart, HELIOS "rob_entries=9"), PAIRS_NON_CONSECUTIVE, 1, 1);
    assert_rate(run_loop(two_loads_apart, HELIOS "rob_entries=8"), FUSION_UNFUSED, 1, 1);
}
END_TEST

/* The catalyst reads the bytes that the tail is about to overwrite; a later load reads them too. */
static void load_inside_a_store_pair(struct program *program, unsigned trip)
{
    emit_access(program, RISCV_OP_SD, A, 0, BASE, line_of(trip));
    emit_access(program, RISCV_OP_LD, C, 8, BASE, line_of(trip));
    emit_access(program, RISCV_OP_SD, C, 8, BASE, line_of(trip));
    pad(program, 2);
    emit_access(program, RISCV_OP_LD, D, 8, BASE, line_of(trip));
}

START_TEST(a_catalyst_load_does_not_forward_from_the_tail_of_a_store_pair)
{
    struct tally tally = run_loop(load_inside_a_store_pair, HELIOS "helios_distance=2");
    assert_rate(tally, PAIRS_NON_CONSECUTIVE, 1, 1);
    assert_rate(tally, FORWARDED_LOADS, 1, 1);
    assert_rate(tally, ORDER_VIOLATIONS, 0, 1);
    assert_rate(tally, FUSION_MISPREDICTIONS, 0, 1);
}
END_TEST

START_TEST(the_predictor_takes_nine_kilobytes)
{
    struct arena arena = {0};
    struct settings settings;
    struct pair_predictor predictor;
    parameters_reset(&settings_table, &settings);
    pair_predictor_init(&predictor, &arena, &settings);
    ck_assert_uint_eq(pair_predictor_storage_bits(&predictor), 9UL * 1024 * 8);
    arena_release(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, neighbours_with_different_bases_fuse_by_prediction);
    tcase_add_test(tests, a_distant_tail_takes_a_rename_slot_and_nothing_else);
    tcase_add_test(tests, a_pair_fuses_after_three_sightings);
    tcase_add_test(tests, the_distance_is_at_most_64);
    tcase_add_test(tests, the_head_must_still_be_in_the_decode_queue);
    tcase_add_test(tests, a_loop_that_fetch_limits_keeps_no_head_waiting);
    tcase_add_test(tests, training_remembers_six_loads);
    tcase_add_test(tests, at_most_two_pairs_overlap);
    tcase_add_test(tests, a_pair_waits_for_the_sources_of_its_tail);
    tcase_add_test(tests, a_pair_commits_only_with_its_whole_catalyst);
    add_table_test(tests, rename_unfuses_an_illegal_pair_without_a_flush, unfused_at_rename);
    tcase_add_test(tests, a_register_that_is_overwritten_no_longer_depends_on_the_head);
    tcase_add_test(tests, a_head_that_is_unfused_in_an_idle_cycle_goes_on);
    tcase_add_test(tests, a_store_pair_needs_one_base_register);
    tcase_add_loop_test(tests, a_span_over_64_bytes_flushes_from_the_tail, 0, 2);
    tcase_add_test(tests, no_pair_spans_a_mispredicted_branch);
    tcase_add_test(tests, branch_history_tells_two_distances_apart);
    tcase_add_loop_test(tests, two_pairs_never_wait_for_each_other, 0, 2);
    tcase_add_loop_test(tests, a_cycle_through_memory_is_broken_by_a_flush_and_then_avoided, 0, 2);
    tcase_add_test(tests, a_catalyst_larger_than_the_reorder_buffer_unfuses);
    tcase_add_test(tests, a_catalyst_load_does_not_forward_from_the_tail_of_a_store_pair);
    tcase_add_test(tests, the_predictor_takes_nine_kilobytes);
}
