/*
 * The model alone, on problems whose optimum follows from arithmetic. A speed cost is twice the
 * slots plus the cycles; a load takes three cycles, a multiplication three, and the rest one. The
 * return is a slot too, and waits for the results.
 */
#include "exact/model/model.h"
#include "exact/sat/sat.h"
#include "harness/allocation.h"
#include "harness/suite.h"
#include "machine/check/allocation.h"
#include "machine/shorthand.h"
#include "riscv/opcodes.h"

enum {
    MOST_BLOCKS = 3,
    FRAME_BYTES = 16,
    AMPLE_WORK = 20000000,
};

static const struct routine_slot slots[] = {{-FRAME_BYTES, 8}, {-FRAME_BYTES + 8, 8}};

/* A chain of blocks. The last gets a return, which reads `results`. */
struct fixture {
    struct arena arena;
    struct rule_set rules;
    struct cost_model cost_model;
    struct machine_instruction instructions[MOST_BLOCKS][SHORTHAND_MOST + 1];
    uint32_t successors[MOST_BLOCKS];
    struct routine_block blocks[MOST_BLOCKS];
    struct routine routine;
    struct stretch stretches[MOST_BLOCKS];
    struct problem problem;
    struct solution solution;
};

static void open_fixture(struct fixture *fixture, const char *rules, enum objective objective,
                         const char *allocatable)
{
    *fixture = (struct fixture){0};
    rule_set_load_shipped(&fixture->rules, shipped_set_find(rules));
    fixture->cost_model = default_cost_model(&fixture->rules, objective);
    fixture->cost_model.slot_weight = 2;
    fixture->routine = (struct routine){
        .blocks = fixture->blocks,
        .slots = slots,
        .slot_count = COUNT_OF(slots),
        .allocatable = shorthand_registers(allocatable),
        .no_volatile = true,
        .has_compressed = true,
    };
    fixture->problem = (struct problem){.cost_model = &fixture->cost_model,
                                        .routine = &fixture->routine,
                                        .stretches = fixture->stretches};
}

static struct stretch *add_block(struct fixture *fixture, const char *text)
{
    size_t number = fixture->routine.block_count++;
    struct machine_instruction *instructions = fixture->instructions[number];
    size_t count = shorthand_block(text, instructions);
    for (struct machine_instruction *next = instructions; next < instructions + count; next++) {
        bool is_move = next->decoded.opcode == RISCV_OP_ADDI && next->decoded.immediate == 0;
        if (is_move || next->flags & MACHINE_SPILL) {
            next->flags |= is_move ? MACHINE_COPY : MACHINE_COPY | MACHINE_PRIVATE;
            next->frame_offset = next->decoded.immediate - FRAME_BYTES;
        }
        next->decoded.length_bytes = (uint8_t)assembled_length(&fixture->routine, next);
    }

    fixture->successors[number] = (uint32_t)number + 1;
    fixture->blocks[number] = (struct routine_block){
        instructions, count, &fixture->successors[number], 1, -FRAME_BYTES, true, 1};
    fixture->stretches[number] =
        (struct stretch){.block = &fixture->blocks[number], .spare_copies = MODEL_SPARE_COPIES};
    fixture->problem.stretch_count++;
    return &fixture->stretches[number];
}

static void add_return(struct fixture *fixture, const char *results)
{
    size_t number = fixture->routine.block_count - 1;
    fixture->blocks[number].successor_count = 0;
    fixture->instructions[number][fixture->blocks[number].count++] = (struct machine_instruction){
        .decoded = {.opcode = RISCV_OP_JALR,
                    .unit = RISCV_UNIT_INDIRECT_JUMP,
                    .length_bytes = 2,
                    .destination = RISCV_DISCARD},
        .reads = shorthand_registers(results),
        .flags = MACHINE_OPAQUE | MACHINE_PINNED,
    };
}

static void check_solution(const struct fixture *fixture)
{
    struct routine_block blocks[MOST_BLOCKS];
    struct routine rewriting = fixture->routine;
    rewriting.blocks = blocks;
    for (size_t number = 0; number < rewriting.block_count; number++) {
        blocks[number] = fixture->blocks[number];
        blocks[number].instructions = fixture->solution.stretches[number].instructions;
        blocks[number].count = fixture->solution.stretches[number].count;
    }

    struct diagnostic why = {0};
    ck_assert_int_eq(check_routine(&fixture->routine, &rewriting, &why), CHECK_PASSED);
    if (!fixture->problem.ignores_cycles) {
        ck_assert_uint_eq(cost_of_routine(&fixture->cost_model, &rewriting),
                          fixture->solution.cost);
    }
}

/* The optimum, which must be proved and pass the checker. */
static uint64_t solve(struct fixture *fixture)
{
    struct sat_budget budget = {.limit = AMPLE_WORK};
    ck_assert(solve_problem(&fixture->arena, &fixture->problem, &budget, &fixture->solution));
    ck_assert_uint_eq(fixture->solution.lower_bound, fixture->solution.cost);
    if (fixture->solution.stretches) {
        check_solution(fixture);
    }
    arena_release(&fixture->arena);
    return fixture->solution.cost;
}

static const char slides[] = "ld a0, 0(gp); ld a1, 16(tp); sd a0, 0(sp) @spill; ld a0, 128(gp);"
                             "add a0, a0, a1; mul a0, a0, a0; ld a1, 0(sp) @spill;"
                             "add a0, a0, a1; sd a0, 256(gp)";

static const char exchange[] = "sd a0, 0(sp) @spill; addi a0, a1, 0; ld a1, 0(sp) @spill";

static const struct {
    const char *rules;
    enum objective objective;
    const char *allocatable;
    const char *text;
    const char *results;
    uint64_t optimum;
} cases[] = {
    /* The slides' two registers: no spill, so 8 slots. The path is load, add, mul, add, store. */
    {"cons-sbr64", OBJECTIVE_SPEED, "a0 a1", slides, "", 2 * 8 + 3 + 1 + 3 + 1 + 1},

    /* Both moves are coalesced. */
    {"cons-sbr64", OBJECTIVE_SPEED, "a0 a1 a2", "addi a2, a0, 0; xor a2, a2, a1; addi a0, a2, 0",
     "a0", 2 * 2 + 1 + 1},

    /* The loads pair only if the first leaves their base alone. */
    {"cons-sbr64", OBJECTIVE_SPEED, "a0 a1 a2",
     "ld a1, 0(a0); addi a1, a1, 1; ld a0, 8(a0); add a0, a0, a1", "a0", 2 * 4 + 3 + 1 + 1 + 1},

    /* Two values change places by a pair of spills and a pair of reloads, one copy being new... */
    {"cons-sbr64", OBJECTIVE_SPEED, "a0 a1", exchange, "a0 a1", 2 * 3 + 1 + 3 + 1},

    /* ...or, where those do not fuse, by three moves. */
    {"veyron-v1", OBJECTIVE_SPEED, "a0 a1 a2", exchange, "a0 a1", 2 * 4 + 2 + 1},

    /* The idiom needs both shifts to write one register. */
    {"veyron-v1", OBJECTIVE_SPEED, "a0 a1 a2", "slli a2, a1, 32; addi a1, a1, 1; srli a0, a2, 32",
     "a0 a1", 2 * 3 + 2 + 1},

    /* The sum overwrites a1, but only t0 or t1 is left for the load. */
    {"cons-sbr64", OBJECTIVE_SIZE, "a0 a1 t0 t1", "ld t0, 0(a0); add t1, t0, a1; sd t1, 8(a0)", "",
     4 + 2 + 2 + 2},

    /* One more copy, of two bytes, lets three loads compress. */
    {"cons-sbr64", OBJECTIVE_SIZE, "a0 a1 a2 t0", "ld a0, 0(t0); ld a1, 8(t0); ld a2, 16(t0)",
     "a0 a1 a2", 2 + 3 * 2 + 2},

    /* The divisions share two units, so the third waits for one. */
    {"cons-sbr64", OBJECTIVE_SPEED, "a0 a1 a2 a3", "div a0, a0, a3; div a1, a1, a3; div a2, a2, a3",
     "a0 a1 a2", 2 * 4 + 2 * 18 + 1},
};

START_TEST(a_block_reaches_its_optimum)
{
    struct fixture fixture;
    open_fixture(&fixture, cases[_i].rules, cases[_i].objective, cases[_i].allocatable);
    add_block(&fixture, cases[_i].text);
    add_return(&fixture, cases[_i].results);
    ck_assert_uint_eq(solve(&fixture), cases[_i].optimum);
}
END_TEST

START_TEST(no_copy_is_added_without_a_spare)
{
    struct fixture fixture;
    open_fixture(&fixture, "cons-sbr64", OBJECTIVE_SIZE, "a0 a1 a2 t0");
    add_block(&fixture, "ld a0, 0(t0); ld a1, 8(t0); ld a2, 16(t0)")->spare_copies = 0;
    add_return(&fixture, "a0 a1 a2");
    ck_assert_uint_eq(solve(&fixture), 3 * 4 + 2);
}
END_TEST

START_TEST(a_kept_value_is_not_copied)
{
    struct fixture fixture;
    open_fixture(&fixture, "cons-sbr64", OBJECTIVE_SIZE, "a0 a1 a2 t0");
    struct stretch *stretch = add_block(&fixture, "ld a0, 0(t0); ld a1, 8(t0); ld a2, 16(t0)");
    add_return(&fixture, "a0 a1 a2");
    stretch->entries = &(struct port){RISCV_T0, FIXED_PORT, .is_kept = true};
    stretch->entry_count = 1;
    ck_assert_uint_eq(solve(&fixture), 3 * 4 + 2);
}
END_TEST

/* The value crosses the edge both in a0 and in a slot, and one of the two is enough. */
START_TEST(a_spill_across_blocks_disappears)
{
    static const struct port ports[] = {{RISCV_A0, 0, 7, false}, {FIRST_SLOT, 1, 7, false}};
    struct fixture fixture;
    open_fixture(&fixture, "cons-sbr64", OBJECTIVE_SPEED, "a0 a1");
    struct stretch *first = add_block(&fixture, "xor a0, a0, a1; sd a0, 0(sp) @spill");
    struct stretch *second =
        add_block(&fixture, "addi a0, a0, 1; ld a1, 0(sp) @spill; and a0, a0, a1");
    add_return(&fixture, "a0");

    first->exits = second->entries = ports;
    first->exit_count = second->entry_count = fixture.problem.congruence_count = COUNT_OF(ports);
    first->keeps_order = second->keeps_order = fixture.problem.ignores_cycles = _i;
    ck_assert_uint_eq(solve(&fixture), 2 * 4 + (_i ? 0 : 1 + 3));
}
END_TEST

/* Only with t0 can the two fuse. Either way the store waits a cycle for its value. */
START_TEST(a_rule_may_name_and_negate_registers)
{
    static const char rules[] = "version 1\nset odd \"\"\n"
                                "rule odd: xor + and\n"
                                "    not(any(first.rd == second.rs1, second.rd != t0))\n";
    struct fixture fixture;
    struct diagnostic error = {0};
    open_fixture(&fixture, "cons-sbr64", OBJECTIVE_SPEED, _i ? "a0 a1 a2 t0" : "a0 a1 a2 t1");
    ck_assert(rule_set_parse(&fixture.rules, rules, sizeof rules - 1, "odd", NULL, &error));
    add_block(&fixture, "and a2, a2, a1; sd a2, 0(gp); xor a0, a0, a1");
    add_return(&fixture, "a0");
    ck_assert_uint_eq(solve(&fixture), 2 * (_i ? 3 : 4) + 2);
}
END_TEST

/* The move is needless only if the value takes a0 in all three blocks. */
START_TEST(a_passing_value_moves_with_its_congruences)
{
    static const struct port ports[] = {{RISCV_T0, 0, 0, false}, {RISCV_T0, 1, 0, false}};
    struct fixture fixture;
    open_fixture(&fixture, "cons-sbr64", OBJECTIVE_SIZE, "a0 a1 t0");
    struct stretch *first = add_block(&fixture, "lui t0, 4096");
    struct stretch *second = add_block(&fixture, "lui a1, 4096; sd a1, 0(gp)");
    struct stretch *third = add_block(&fixture, "addi a0, t0, 0");
    add_return(&fixture, "a0");

    first->exits = second->entries = &ports[0];
    second->exits = third->entries = &ports[1];
    first->exit_count = second->entry_count = second->exit_count = third->entry_count = 1;
    fixture.problem.congruence_count = COUNT_OF(ports);
    fixture.problem.is_frugal = _i;
    uint64_t input_bytes = cost_of_routine(&fixture.cost_model, &fixture.routine);
    ck_assert_uint_eq(solve(&fixture), input_bytes - 2);
}
END_TEST

START_TEST(a_spent_budget_proves_nothing)
{
    struct fixture fixture;
    open_fixture(&fixture, "cons-sbr64", OBJECTIVE_SPEED, "a0 a1");
    add_block(&fixture, slides);
    add_return(&fixture, "");

    uint64_t input_cost = cost_of_routine(&fixture.cost_model, &fixture.routine);
    for (uint64_t work = 0; fixture.solution.lower_bound == 0; work += 1 + work / 4) {
        struct sat_budget budget = {.limit = work};
        ck_assert(solve_problem(&fixture.arena, &fixture.problem, &budget, &fixture.solution));
        ck_assert_uint_le(fixture.solution.cost, input_cost);
        arena_release(&fixture.arena);
    }
    ck_assert_uint_eq(fixture.solution.lower_bound, cases[0].optimum);
}
END_TEST

START_TEST(any_allocation_may_fail)
{
    struct fixture fixture;
    open_fixture(&fixture, "cons-sbr64", OBJECTIVE_SPEED, "a0 a1");
    add_block(&fixture, slides);
    add_return(&fixture, "");

    bool has_failed = true;
    for (size_t number = 1; has_failed; number++) {
        struct sat_budget budget = {.limit = AMPLE_WORK};
        allocation_fail_at(number);
        bool is_solved =
            solve_problem(&fixture.arena, &fixture.problem, &budget, &fixture.solution);
        has_failed = allocation_stop_failing();
        ck_assert(has_failed || number > 1);
        ck_assert(is_solved != has_failed);
        arena_release(&fixture.arena);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_block_reaches_its_optimum, cases);
    tcase_add_test(tests, no_copy_is_added_without_a_spare);
    tcase_add_test(tests, a_kept_value_is_not_copied);
    tcase_add_loop_test(tests, a_spill_across_blocks_disappears, 0, 2);
    tcase_add_loop_test(tests, a_rule_may_name_and_negate_registers, 0, 2);
    tcase_add_loop_test(tests, a_passing_value_moves_with_its_congruences, 0, 2);
    tcase_add_test(tests, a_spent_budget_proves_nothing);
    tcase_add_test(tests, any_allocation_may_fail);
}
