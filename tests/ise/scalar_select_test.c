/* Selection. The expected cycles follow from the costs in sketch.h. */
#include "harness/allocation.h"
#include "harness/suite.h"
#include "ise/rewrite.h"
#include "ise/scalar/window.h"
#include "ise/scalar_oracle.h"
#include "ise/sketch.h"

static const struct scalar_limits roomy = {.read_ports = 4,
                                           .write_ports = 2,
                                           .instruction_count = 10,
                                           .area_milliadders = UINT64_MAX,
                                           .budget = UINT64_MAX};

static double block_saving(const struct block_instances *instances)
{
    double saved_cycles = 0;
    for (uint32_t index = 0; index < instances->count; index++) {
        const struct instance *instance = &instances->items[index];
        uint32_t cycles = 0;
        for (uint32_t step = 0; step < instance->instruction->step_count; step++) {
            cycles += instance->block->nodes[instance->nodes[step]].software_cycles;
        }
        ck_assert(instance->saved_cycles > 0 &&
                  instance->saved_cycles == cycles - instance->instruction->latency_cycles);
        saved_cycles += instance->block->weight * instance->saved_cycles;
    }
    return saved_cycles;
}

/* Whatever is selected passes the checker, and its totals add up. */
static struct scalar_selection discover(struct sketch *sketch, const struct scalar_limits *limits)
{
    struct scalar_selection selection;
    ck_assert(scalar_discover(&selection, &sketch->arena, &sketch->program, limits));
    ck_assert_uint_le(selection.work, limits->budget);

    size_t block_count = sketch->program.blocks.count;
    struct simd_selection none = {.of_block =
                                      ARENA_NEW(&sketch->arena, struct block_groups, block_count)};
    struct diagnostic error = {0};
    bool is_legal =
        selection_check(&sketch->arena, &sketch->program, &selection, &none, limits, &error);
    ck_assert_msg(is_legal, "%s", error.message);

    double saved_cycles = 0;
    for (size_t block = 0; block < block_count; block++) {
        saved_cycles += block_saving(&selection.of_block[block]);
    }
    ck_assert_double_eq(selection.saved_cycles, saved_cycles);
    for (uint32_t number = 1; number < selection.instruction_count; number++) {
        ck_assert_double_ge(selection.instructions[number - 1].saved_cycles,
                            selection.instructions[number].saved_cycles);
    }
    return selection;
}

START_TEST(figure_one_takes_eight_cycles_with_one_instruction)
{
    struct sketch sketch = {0};
    const struct flow_block *block = sketch_block(
        &sketch, 1,
        "a1 = add p, q; m1 = mul a1, r; a2 = add s, t; m2 = mul a2, u;"
        "a3 = add m1, m2; m3 = mul a3, v; a4 = add m2, m1; m4 = mul w, a4; keep m3, m4");
    struct scalar_limits limits = roomy;
    limits.read_ports = 3;
    struct scalar_selection selection = discover(&sketch, &limits);

    ck_assert_uint_eq(graph_software_cycles(block), 12);
    ck_assert_double_eq(selection.saved_cycles, 12 - 8);
    ck_assert_uint_eq(selection.instruction_count, 1);
    ck_assert_uint_eq(selection.instructions[0].instance_count, 4);
    ck_assert_uint_eq(selection.instructions[0].delay_millicycles, 500 + 1400);
    ck_assert_uint_eq(selection.instructions[0].area_milliadders, 1000 + 8000);
    sketch_release(&sketch);
}
END_TEST

/* The blocks have the weights 4, 3 and 2. */
static const struct {
    const char *name;
    const char *blocks[3];
    uint32_t instruction_count;
    uint64_t area_milliadders;
    double saved_cycles;
    uint32_t first_input_count;
} choices[] = {
    {"equal constants are wired in",
     {"a = add x, 1; b = xor a, 2", "a = add 1, x; b = xor a, 2"},
     1,
     9000,
     4 + 3,
     1},
    {"other constants become inputs",
     {"a = add x, 1; b = xor a, 2", "a = add x, 3; b = xor a, 4"},
     1,
     9000,
     4 + 3,
     3},
    {"constants without ports stay apart",
     {"a = select x, 1, 2; b = select a, 3, 4", "a = select x, 5, 6; b = select a, 7, 8"},
     1,
     9000,
     4,
     1},
    {"subtraction does not commute",
     {"a = not x; b = sub a, y", "a = not x; b = sub y, a"},
     1,
     9000,
     4,
     2},
    {"two small instructions beat one that fills the area",
     {"a = add x, y; b = mul a, z", "a = not x; b = add a, y", "a = not x; b = sub a, y"},
     3,
     9000,
     3 + 2,
     2},
    {"one large instruction beats a small one",
     {"a = add x, y; b = mul a, z", "a = not x; b = add a, y"},
     3,
     9000,
     4,
     3},
    {"a frequent pair yields to the longer chain around it",
     {"a = not x; b = not a", "a = not x; b = not a",
      "a = not x; b = not a; c = xor b, y; d = xor c, y"},
     2,
     9000,
     4 + 3 + 2 * 3,
     1},
    {"two convex instances that feed each other are not both taken",
     {"a = not x; b = not y; p = load a; q = load b; c = xor x, q; d = xor y, p"},
     2,
     9000,
     4,
     2},
    {"nor two that order each other",
     {"a = not x; b = not y; p = call after a; q = call after b; c = not x after q; d = not y "
      "after p"},
     2,
     9000,
     4,
     1},
    {"nothing fits no area", {"a = add x, y; b = add a, z"}, 1, 1999, 0, 0},
    {"nothing fits no count", {"a = add x, y; b = add a, z"}, 0, 9000, 0, 0},
    {"what saves nothing is not built", {"a = mul x, y; b = store a; c = add b, b"}, 1, 9000, 0, 0},
    {"a program may be empty", {NULL}, 1, 9000, 0, 0},
};

START_TEST(the_choice_saves_what_arithmetic_says)
{
    struct sketch sketch = {0};
    for (uint32_t block = 0; block < 3 && choices[_i].blocks[block]; block++) {
        sketch_block(&sketch, 4 - block, choices[_i].blocks[block]);
    }
    struct scalar_limits limits = roomy;
    limits.instruction_count = choices[_i].instruction_count;
    limits.area_milliadders = choices[_i].area_milliadders;
    struct scalar_selection selection = discover(&sketch, &limits);

    uint32_t inputs = selection.instruction_count > 0 ? selection.instructions[0].input_count : 0;
    ck_assert_msg(selection.saved_cycles == choices[_i].saved_cycles &&
                      inputs == choices[_i].first_input_count,
                  "%s: %g cycles, %u inputs", choices[_i].name, selection.saved_cycles, inputs);
    sketch_release(&sketch);
}
END_TEST

START_TEST(a_tie_goes_to_the_smaller_area)
{
    struct sketch sketch = {0};
    sketch_block(&sketch, 1, "a = add x, y; b = add a, z");
    sketch_block(&sketch, 1, "a = xor x, y; b = xor a, z");
    sketch_block(&sketch, 1, "a = sub x, y; b = sub a, z");
    struct scalar_limits limits = roomy;
    limits.instruction_count = 1;

    ck_assert_uint_eq(discover(&sketch, &limits).instructions[0].area_milliadders, 200 + 200);
    sketch_release(&sketch);
}
END_TEST

static void add_random_blocks(struct sketch *sketch, uint64_t seed)
{
    struct sketch_shape shape = {.statements = 20,
                                 .inputs = 4,
                                 .kinds = 1 + seed % 7,
                                 .reach = 3 + seed % 11,
                                 .fixed_percent = 15,
                                 .order_percent = 15,
                                 .constant_percent = 25,
                                 .live_percent = 10,
                                 .wide_percent = seed % 2 * 10};
    for (uint32_t block = 0; block < 3; block++) {
        sketch_random_block(sketch, 1 + block * block, 3 * seed + block, &shape);
    }
}

START_TEST(every_selection_is_legal)
{
    uint64_t instance_count = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct sketch sketch = {0};
        add_random_blocks(&sketch, seed);
        uint64_t state = seed;
        struct scalar_limits limits = {.read_ports = 2 + sketch_draw(&state, 4)};
        limits.write_ports = 1 + sketch_draw(&state, 3);
        limits.instruction_count = 1 + sketch_draw(&state, 16);
        limits.area_milliadders = sketch_draw(&state, 100000);
        limits.budget = sketch_draw(&state, 60000);
        struct scalar_selection selection = discover(&sketch, &limits);

        for (size_t block = 0; block < sketch.program.blocks.count; block++) {
            for (uint32_t index = 0; index < selection.of_block[block].count; index++) {
                const struct instance *instance = &selection.of_block[block].items[index];
                uint64_t set = set_of(instance->nodes, instance->instruction->step_count);
                ck_assert(oracle_is_legal(instance->block, set, &limits));
                instance_count++;
            }
        }
        sketch_release(&sketch);
    }
    ck_assert_uint_gt(instance_count, 1000);
}
END_TEST

START_TEST(a_dense_block_of_five_thousand_ends_within_the_budget)
{
    struct sketch sketch = {0};
    struct sketch_shape dense = {.statements = 5000, .inputs = 4, .kinds = 7, .reach = 6};
    sketch_random_block(&sketch, 1, 1, &dense);
    struct scalar_limits limits = roomy;
    limits.budget = 1000000;
    struct scalar_selection selection = discover(&sketch, &limits);

    ck_assert_uint_eq(selection.blocks_cut_short, 1);
    ck_assert_uint_gt(selection.work, limits.budget * 99 / 100);
    ck_assert_uint_eq(selection.instruction_count, 10);
    sketch_release(&sketch);
}
END_TEST

/* In a chain of additions, each pair saves one cycle. Only the pair at the border can be lost. */
START_TEST(a_block_of_two_windows_is_searched_in_both_and_is_cut_short_once)
{
    struct sketch sketch = {0};
    struct sketch_shape chain = {
        .statements = WINDOW_NODES + 1000, .inputs = 1, .kinds = 1, .reach = 1};
    sketch_random_block(&sketch, 1, 1, &chain);
    struct scalar_limits limits = roomy;
    limits.area_milliadders = 2000;
    limits.budget = 3000000;
    struct scalar_selection selection = discover(&sketch, &limits);

    ck_assert_uint_eq(selection.blocks_cut_short, 1);
    ck_assert_uint_eq(selection.blocks_in_pieces, 1);
    ck_assert_uint_ge(selection.instructions[0].instance_count, chain.statements / 2 - 1);
    sketch_release(&sketch);
}
END_TEST

START_TEST(any_allocation_may_fail)
{
    struct sketch sketch = {0};
    add_random_blocks(&sketch, 5);
    struct scalar_limits limits = roomy;
    limits.budget = 8000;
    double saved_cycles = discover(&sketch, &limits).saved_cycles;

    size_t number = 0;
    for (bool has_failed = true; has_failed;) {
        struct arena arena = {0};
        struct scalar_selection selection;
        allocation_fail_at(++number);
        bool is_done = scalar_discover(&selection, &arena, &sketch.program, &limits);
        has_failed = allocation_stop_failing();
        ck_assert(is_done != has_failed && arena.exhausted == has_failed);
        ck_assert(has_failed || selection.saved_cycles == saved_cycles);
        arena_release(&arena);
    }
    ck_assert_uint_gt(number, 3);
    sketch_release(&sketch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, figure_one_takes_eight_cycles_with_one_instruction);
    add_table_test(tests, the_choice_saves_what_arithmetic_says, choices);
    tcase_add_test(tests, a_tie_goes_to_the_smaller_area);
    tcase_add_test(tests, every_selection_is_legal);
    tcase_add_test(tests, a_dense_block_of_five_thousand_ends_within_the_budget);
    tcase_add_test(tests, a_block_of_two_windows_is_searched_in_both_and_is_cut_short_once);
    tcase_add_test(tests, any_allocation_may_fail);
}
