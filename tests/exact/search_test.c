/* The search on small functions whose best form is plain to see. Every result is checked. */
#include "exact/lifted.h"
#include "exact/search/search.h"
#include "exact/values/boundaries.h"
#include "harness/allocation.h"
#include "harness/suite.h"
#include "machine/check/allocation.h"
#include "rules/shipped.h"

#include <stdio.h>

enum {
    AMPLE_WORK = 30000000,
    RISCV_S1 = 9,
    RISCV_A1 = 11,
    RISCV_A2 = 12,
    RISCV_A3 = 13,
};

struct fixture {
    struct sample sample;
    struct rule_set rules;
    struct cost_model cost_model;
    struct arena arena;
    struct search_request request;
    struct search_result result;
};

static void open_fixture(struct fixture *fixture, const char *text, enum objective objective)
{
    *fixture = (struct fixture){0};
    rule_set_load_shipped(&fixture->rules, SHIPPED_SET_DEFAULT);
    fixture->cost_model = default_cost_model(&fixture->rules, objective);
    fixture->request = (struct search_request){
        .routine = lift_sample(&fixture->sample, text, FREEST_FACTS, 0),
        .cost_model = &fixture->cost_model,
        .budget = AMPLE_WORK,
    };
    ck_assert_msg(fixture->request.routine, "%s", fixture->sample.reason);
}

static void close_fixture(struct fixture *fixture)
{
    arena_release(&fixture->arena);
    sample_release(&fixture->sample);
}

static uint64_t cost_before(const struct fixture *fixture)
{
    return cost_of_routine(&fixture->cost_model, fixture->request.routine);
}

static void search(struct fixture *fixture)
{
    const struct search_result *result = &fixture->result;
    ck_assert(search_routine(&fixture->arena, &fixture->request, &fixture->result));

    struct diagnostic why = {0};
    ck_assert_msg(check_routine(fixture->request.routine, &result->rewriting, &why) == CHECK_PASSED,
                  "%s", why.message);
    ck_assert_uint_eq(result->cost, cost_of_routine(&fixture->cost_model, &result->rewriting));
    ck_assert_uint_le(result->cost, cost_before(fixture));
    ck_assert_uint_le(result->lower_bound, result->cost);
    for (size_t index = 0; index < result->rewriting.block_count; index++) {
        ck_assert_uint_le(result->blocks[index].local_bound, result->blocks[index].cost);
    }
}

/* In the blocks that run at least `weight` times. */
static size_t count_copies(const struct routine *routine, uint64_t weight)
{
    size_t count = 0;
    for (size_t index = 0; index < routine->block_count; index++) {
        const struct routine_block *block = &routine->blocks[index];
        for (size_t i = 0; i < block->count && block->weight >= weight; i++) {
            count += (block->instructions[i].flags & MACHINE_COPY) != 0;
        }
    }
    return count;
}

static const char spill_across_a_branch[] = "f:  addi sp, sp, -16\n"
                                            "    sll a2, a0, a1\n"
                                            "    sd a2, 8(sp)\n"
                                            "    beqz a0, .L1\n"
                                            "    sub a1, a1, a0\n"
                                            ".L1: ld a2, 8(sp)\n"
                                            "    sll a0, a1, a2\n"
                                            "    addi sp, sp, 16\n"
                                            "    ret\n";

static const char moves_into_a_join[] = "f:  beqz a0, .L1\n"
                                        "    sll t0, a1, a2\n"
                                        "    mv t2, t0\n"
                                        "    j .L2\n"
                                        ".L1: srl t1, a1, a2\n"
                                        "    mv t2, t1\n"
                                        ".L2: mv a0, t2\n"
                                        "    ret\n";

static const char *const needless_copies[] = {spill_across_a_branch, moves_into_a_join};

START_TEST(copies_that_cross_blocks_go)
{
    for (int objective = OBJECTIVE_SPEED; objective <= OBJECTIVE_SIZE; objective++) {
        struct fixture fixture;
        open_fixture(&fixture, needless_copies[_i], objective);
        ck_assert_uint_ge(count_copies(fixture.request.routine, 1), 2);
        search(&fixture);
        ck_assert_uint_eq(count_copies(&fixture.result.rewriting, 1), 0);
        ck_assert_uint_eq(fixture.result.lower_bound, fixture.result.cost);
        close_fixture(&fixture);
    }
}
END_TEST

/* The value has to outlast a call, and so its slot stays: it must cross edges in two places. */
START_TEST(a_reload_leaves_a_loop_though_its_slot_is_still_needed)
{
    struct fixture fixture;
    open_fixture(&fixture,
                 "f:  addi sp, sp, -16\n"
                 "    sd ra, 0(sp)\n"
                 "    sd t0, 8(sp)\n"
                 "    li t0, 99\n"
                 ".L1: ld t1, 8(sp)\n"
                 "    xor a0, a0, t1\n"
                 "    addi t0, t0, -1\n"
                 "    bnez t0, .L1\n"
                 "    call g\n"
                 "    ld a0, 8(sp)\n"
                 "    ld ra, 0(sp)\n"
                 "    addi sp, sp, 16\n"
                 "    ret\n",
                 OBJECTIVE_SPEED);
    uint64_t in_loop = fixture.request.routine->blocks[0].weight + 1;
    ck_assert_uint_eq(count_copies(fixture.request.routine, in_loop), 1);
    search(&fixture);
    ck_assert_uint_eq(count_copies(&fixture.result.rewriting, in_loop), 0);
    close_fixture(&fixture);
}
END_TEST

enum {
    PIECE_COUNT = 40
};

/* `piece` is a format that may use its number twice. */
static void open_repeated(struct fixture *fixture, const char *piece)
{
    char text[PIECE_COUNT * 128] = "f:\n";
    for (int number = 0; number < PIECE_COUNT; number++) {
        snprintf(text + strlen(text), sizeof text - strlen(text), piece, number, number);
    }
    snprintf(text + strlen(text), sizeof text - strlen(text), "ret\n");
    open_fixture(fixture, text, OBJECTIVE_SPEED);
}

static const char *const pieces[] = {
    "xori t0, a0, %d\n mv t1, t0\n sub a0, t1, a1\n",
    "xori t0, a0, 1\n mv t1, t0\n beqz a1, .L%d\n sub t1, t1, a1\n .L%d: sub a0, t1, a2\n",
};

START_TEST(a_function_too_long_to_solve_whole_loses_its_moves)
{
    struct fixture fixture;
    open_repeated(&fixture, pieces[_i]);
    ck_assert_uint_eq(count_copies(fixture.request.routine, 1), PIECE_COUNT);
    search(&fixture);
    ck_assert_uint_eq(count_copies(&fixture.result.rewriting, 1), 0);
    close_fixture(&fixture);
}
END_TEST

enum {
    FILLER_COUNT = 300
};

static const char *const middles[] = {"", "beqz a0, .L1\n sll a0, a0, a3\n .L1:\n"};

/* No window holds the spill and its reload, and neither's own register is free in between. */
START_TEST(a_spill_goes_however_far_its_reload_is)
{
    char text[FILLER_COUNT * 32] = "f: addi sp, sp, -16\n sll a2, a0, a1\n sd a2, 8(sp)\n"
                                   "srl a2, a0, a1\n";
    for (int number = 0; number < FILLER_COUNT; number++) {
        snprintf(text + strlen(text), sizeof text - strlen(text), "sll a0, a0, a2\n%s",
                 number == FILLER_COUNT / 2 ? middles[_i] : "");
    }
    snprintf(text + strlen(text), sizeof text - strlen(text),
             "ld a2, 8(sp)\n sll a0, a0, a2\n addi sp, sp, 16\n ret\n");

    struct fixture fixture;
    open_fixture(&fixture, text, OBJECTIVE_SPEED);
    ck_assert_uint_eq(count_copies(fixture.request.routine, 1), 2);
    search(&fixture);
    ck_assert_uint_eq(count_copies(&fixture.result.rewriting, 1), 0);
    close_fixture(&fixture);
}
END_TEST

START_TEST(any_budget_gives_a_true_result_and_the_same_one_again)
{
    struct fixture fixture;
    open_fixture(&fixture, spill_across_a_branch, OBJECTIVE_SPEED);
    search(&fixture);
    uint64_t optimum = fixture.result.cost;

    for (uint64_t budget = 0; budget < 200000; budget = 3 * budget + 100) {
        fixture.request.budget = budget;
        search(&fixture);
        struct search_result first = fixture.result;
        ck_assert_uint_gt(first.lower_bound, 0);
        ck_assert_uint_le(first.lower_bound, optimum);
        ck_assert_uint_le(first.work, budget + 1000);

        search(&fixture);
        ck_assert_uint_eq(fixture.result.cost, first.cost);
        ck_assert_uint_eq(fixture.result.work, first.work);
    }
    close_fixture(&fixture);
}
END_TEST

static bool stop_at_first_gain(void *context, const struct search_progress *progress)
{
    return progress->cost < cost_before(context);
}

START_TEST(a_stopped_search_keeps_what_it_has_found)
{
    struct fixture fixture;
    open_repeated(&fixture, pieces[0]);
    fixture.request.should_stop = stop_at_first_gain;
    fixture.request.context = &fixture;
    search(&fixture);
    ck_assert_uint_lt(fixture.result.cost, cost_before(&fixture));
    ck_assert_uint_gt(count_copies(&fixture.result.rewriting, 1), 0);
    close_fixture(&fixture);
}
END_TEST

START_TEST(a_failed_allocation_is_reported)
{
    struct fixture fixture;
    open_fixture(&fixture, moves_into_a_join, OBJECTIVE_SPEED);
    for (size_t number = 1;; number += 1 + number / 16) {
        allocation_fail_at(number);
        bool is_done = search_routine(&fixture.arena, &fixture.request, &fixture.result);
        bool has_failed = allocation_stop_failing();
        ck_assert(has_failed || number > 1);
        arena_release(&fixture.arena);
        ck_assert_msg(is_done != has_failed, "allocation %zu", number);
        if (is_done) {
            break;
        }
    }
    close_fixture(&fixture);
}
END_TEST

static const struct port *find_port(struct ports ports, uint32_t location)
{
    size_t i = 0;
    while (i < ports.count && ports.items[i].location != location) {
        i++;
    }
    ck_assert_uint_lt(i, ports.count);
    return &ports.items[i];
}

START_TEST(a_loop_keeps_only_the_equalities_of_every_path)
{
    struct fixture fixture;
    open_fixture(&fixture,
                 "f:  mv a2, a1\n"
                 "    mv a3, a1\n"
                 ".L1: sd a1, 0(a0)\n"
                 "    add a3, a3, a2\n"
                 "    bnez a3, .L1\n"
                 "    ret\n",
                 OBJECTIVE_SPEED);
    struct boundaries boundaries;
    ck_assert(find_boundaries(&fixture.arena, fixture.request.routine, &boundaries));

    struct ports entries = boundaries.blocks[1].entries;
    ck_assert_uint_eq(find_port(entries, RISCV_A2)->value, find_port(entries, RISCV_A1)->value);
    ck_assert_uint_ne(find_port(entries, RISCV_A3)->value, find_port(entries, RISCV_A1)->value);
    close_fixture(&fixture);
}
END_TEST

START_TEST(a_callers_value_is_kept_before_its_save_and_after_its_restore)
{
    struct fixture fixture;
    open_fixture(&fixture,
                 "f:  addi sp, sp, -16\n"
                 "    sd s1, 8(sp)\n"
                 "    xor s1, a0, a1\n"
                 "    sub a0, s1, a2\n"
                 "    ld s1, 8(sp)\n"
                 "    addi sp, sp, 16\n"
                 "    ret\n",
                 OBJECTIVE_SPEED);
    const struct routine *routine = fixture.request.routine;
    struct boundaries boundaries;
    ck_assert(find_boundaries(&fixture.arena, routine, &boundaries));

    static const size_t positions[] = {0, 2, 4};
    for (size_t i = 0; i < COUNT_OF(positions); i++) {
        struct ports ports;
        ck_assert(cut_block(&fixture.arena, routine, &boundaries, 1, positions[i], &ports));
        ck_assert_int_eq(find_port(ports, RISCV_S1)->is_kept, positions[i] != 2);
    }
    close_fixture(&fixture);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, copies_that_cross_blocks_go, needless_copies);
    tcase_add_test(tests, a_reload_leaves_a_loop_though_its_slot_is_still_needed);
    add_table_test(tests, a_function_too_long_to_solve_whole_loses_its_moves, pieces);
    add_table_test(tests, a_spill_goes_however_far_its_reload_is, middles);
    tcase_add_test(tests, any_budget_gives_a_true_result_and_the_same_one_again);
    tcase_add_test(tests, a_stopped_search_keeps_what_it_has_found);
    tcase_add_test(tests, a_failed_allocation_is_reported);
    tcase_add_test(tests, a_loop_keeps_only_the_equalities_of_every_path);
    tcase_add_test(tests, a_callers_value_is_kept_before_its_save_and_after_its_restore);
}
