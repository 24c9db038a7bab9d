/* Which groups small blocks get, and what they gain. Each operation stands for an instance. */
#include "harness/allocation.h"
#include "harness/suite.h"
#include "simd_setup.h"

#define FREE_PAIRS {.width = 2, .has_free_transfers = true}
#define THREE_NOTS "a = not x; b = not y; c = not z; keep a, b, c"
#define TWO_ADDS "a = add w, x; b = add y, z;"

/* A machine has one port of each kind unless it says otherwise. */
static const struct example {
    const char *text;
    uint32_t latency_cycles;
    struct simd_machine machine;
    const char *groups;
    uint64_t removed_for_cycles;
    uint64_t removed_for_loss;
} examples[] = {
    /* Lanes are instances of one instruction, and no path of any kind joins them. */
    {"a = not x; b = add x, y; keep a, b", 1, FREE_PAIRS, "", 0, 0},
    {"a = not x; m = mul a, a; b = not m; keep b", 1, FREE_PAIRS, "", 0, 0},
    {"a = not x; m = load a; b = not m; keep b", 1, FREE_PAIRS, "", 0, 0},
    {"a = not x; s = store a, p; m = load q after s; b = not m; keep b", 1, FREE_PAIRS, "", 0, 0},
    {"a = not x; s = store a, p; m = load q; b = not m; keep b", 1, FREE_PAIRS, "a b: 1", 0, 0},

    /* A chain keeps its priority over vertices that were earlier at the start. */
    {"d = not x; e = not x; f = not x; a = not x; b = not a; c = not b; keep c, d, e, f", 1,
     FREE_PAIRS, "a d: 1; b e: 1; f c: 1", 0, 0},

    /* Widths. */
    {THREE_NOTS, 5, {.width = 1, .allows_partial = true}, "", 0, 0},
    {THREE_NOTS, 5, {.width = 4, .has_free_transfers = true}, "", 0, 0},
    {THREE_NOTS, 5, {.width = 4, .allows_partial = true}, "a b c: 4", 0, 0},
    {"a = not x; b = not y; c = not a; d = not a; keep b, c, d",
     9,
     {.width = 3},
     "b c d: 12",
     0,
     0},

    /* 2 x 9 - ceil(3 / 2) x (1 + 1) - ceil(3 / 2) x (1 + 2) */
    {THREE_NOTS,
     9,
     {.width = 3, .read_ports = 2, .write_ports = 2, .shuffle_cycles = 1, .extract_cycles = 2},
     "a b c: 8",
     0,
     0},

    /* Repeated and constant operands are packed for each lane; a result is unpacked once. */
    {"a = add x, 3; b = add x, 3; store a, b; store a, p; keep a", 9, {.width = 2}, "a b: 3", 0, 0},

    /* A vector passes for free, but a scalar user or another block still needs it unpacked. */
    {TWO_ADDS "c = not a; d = not b; keep c, d", 9, {.width = 2}, "a b: 5; c d: 7", 0, 0},
    {TWO_ADDS "c = not a; d = not b; keep a, c, d", 9, {.width = 2}, "a b: 4; c d: 7", 0, 0},
    {TWO_ADDS "c = not a; d = not b; e = mul a, b; keep c, d, e",
     9,
     {.width = 2},
     "a b: 3; c d: 7",
     0,
     0},

    /* A loser goes, unless it spares a neighbour more. Two that need each other go together. */
    {TWO_ADDS "keep a, b", 6, {.width = 2}, "", 0, 1},
    {TWO_ADDS "c = mul a, b; d = mul b, a; keep c, d", 3, {.width = 2, .read_ports = 1}, "", 0, 2},
    {TWO_ADDS "c = mul a, b; d = mul b, a; e = not c; f = not d; keep e, f",
     3,
     {.width = 2},
     "a b: -1; c d: 3; e f: 1",
     0,
     0},

    /* The adds and the nots wait for each other. The survivor packs what the other would pass. */
    {"a = add x, y; c = not a; d = not z; b = add d, y; keep b, c",
     9,
     {.width = 2},
     "c d: 5",
     1,
     0},
    {"a = add x, y; m = load a; c = not m; d = not z; s = store d, p; n = load p after s;"
     "b = add n, y; keep b, c",
     9,
     {.width = 2},
     "c d: 5",
     1,
     0},

    /* The nots go first, but the adds still wait for the muls through one of them. */
    {"a = add x, y; p = not a; c = mul p, y; d = mul x, y; q = not d; b = add q, y;"
     "keep p, q",
     9,
     {.width = 2, .read_ports = 4},
     "c d: 7",
     2,
     0},
};

START_TEST(a_block_gets_the_groups_that_arithmetic_gives)
{
    const struct example *example = &examples[_i];
    struct simd_machine machine = example->machine;
    machine.read_ports += machine.read_ports == 0;
    machine.write_ports += machine.write_ports == 0;
    struct sketch sketch = {0};
    sketch_block(&sketch, 1, example->text);
    struct scalar_selection scalars = select_each_operation(&sketch, example->latency_cycles);
    struct simd_selection vectors = select_groups(&sketch, &scalars, &machine);

    expect_groups(&vectors, example->groups);
    ck_assert_uint_eq(vectors.removed_for_cycles, example->removed_for_cycles);
    ck_assert_uint_eq(vectors.removed_for_loss, example->removed_for_loss);
    ck_assert_uint_eq(vectors.blocks_cut_short, example->removed_for_cycles > 0);
    sketch_release(&sketch);
}
END_TEST

static const struct simd_machine wide_machine = {
    .width = MOST_LANES,
    .allows_partial = true,
    .has_free_transfers = true,
    .circuit_budget = 1000,
};

START_TEST(savings_are_weighted_and_no_group_spans_blocks)
{
    struct sketch sketch = {0};
    sketch_block(&sketch, 10, THREE_NOTS);
    sketch_block(&sketch, 1000, "a = not x; keep a");
    sketch_block(&sketch, 0.5, THREE_NOTS);
    struct scalar_selection scalars = select_each_operation(&sketch, 3);

    ck_assert_double_eq(select_groups(&sketch, &scalars, &wide_machine).saved_cycles, 10.5 * 2 * 3);
    sketch_release(&sketch);
}
END_TEST

START_TEST(any_allocation_may_fail)
{
    struct sketch sketch = {0};
    struct sketch_shape shape = {.statements = 120, .inputs = 4, .kinds = 3, .reach = 30};
    sketch_random_block(&sketch, 1, 1, &shape);
    struct scalar_selection scalars = select_each_operation(&sketch, 3);
    struct simd_machine machine = wide_machine;
    machine.width = 3;
    double saved_cycles = select_groups(&sketch, &scalars, &machine).saved_cycles;

    bool has_failed = true;
    for (size_t number = 1; has_failed; number++) {
        struct arena arena = {0};
        struct simd_selection vectors;
        allocation_fail_at(number);
        bool has_succeeded = simd_discover(&vectors, &arena, &sketch.program, &scalars, &machine);
        has_failed = allocation_stop_failing();

        ck_assert(has_succeeded != has_failed && arena.exhausted == has_failed);
        ck_assert(has_failed || (number > 1 && vectors.saved_cycles == saved_cycles));
        arena_release(&arena);
    }
    sketch_release(&sketch);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_block_gets_the_groups_that_arithmetic_gives, examples);
    tcase_add_test(tests, savings_are_weighted_and_no_group_spans_blocks);
    tcase_add_test(tests, any_allocation_may_fail);
}
