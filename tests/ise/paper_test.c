/*
 * The worked examples of Kim and Hoskote, "Automatic generation of custom SIMD instructions for
 * superword level parallelism". The graphs are made to fit what its text says of each figure.
 */
#include "harness/suite.h"
#include "ise/simd/dependences.h"
#include "ise/simd/legalize.h"
#include "simd_setup.h"

static const struct simd_machine two_free_lanes = {
    .width = 2,
    .read_ports = 3,
    .write_ports = 2,
    .has_free_transfers = true,
    .circuit_penalty = 2,
    .circuit_budget = 1000,
};

START_TEST(figure_1_takes_12_then_8_then_4_cycles)
{
    struct sketch sketch = {0};
    const struct flow_block *block = sketch_block(&sketch, 1,
                                                  "s1 = add a, b; p1 = mul s1, c;"
                                                  "s2 = add d, e; p2 = mul s2, f;"
                                                  "s3 = add p1, g; p3 = mul s3, p2;"
                                                  "s4 = add p2, h; p4 = mul s4, p1; keep p3, p4");
    struct scalar_limits limits = {
        .read_ports = 3,
        .write_ports = 2,
        .instruction_count = 10,
        .area_milliadders = UINT64_MAX,
        .budget = 1000000,
    };
    struct scalar_selection scalars;
    ck_assert(scalar_discover(&scalars, &sketch.arena, &sketch.program, &limits));
    struct simd_selection vectors = select_groups(&sketch, &scalars, &two_free_lanes);

    double base_cycles = (double)graph_software_cycles(block);
    ck_assert_double_eq(base_cycles, 12);
    ck_assert_double_eq(base_cycles - scalars.saved_cycles, 8);
    ck_assert_double_eq(base_cycles - scalars.saved_cycles - vectors.saved_cycles, 4);
    expect_groups(&vectors, "p1 p2: 2; p3 p4: 2");
    sketch_release(&sketch);
}
END_TEST

static const char figure_5[] = "a = not x; b = not a; c = not y; d = not c; keep b, d";

START_TEST(figure_5b_pairs_against_the_order_and_loses_a_candidate)
{
    struct sketch sketch = {0};
    const struct flow_block *block = sketch_block(&sketch, 1, figure_5);
    struct scalar_selection scalars = select_each_operation(&sketch, 1);
    struct dependences dependences;
    struct digraph graph;
    ck_assert(dependences_find(&dependences, &sketch.arena, block, scalars.of_block));
    ck_assert(digraph_create(&graph, &sketch.arena, 2));

    const uint32_t a_with_d_and_b_with_c[] = {0, 1, 1, 0};
    dependences_connect(&dependences, a_with_d_and_b_with_c, &graph);
    struct verdict verdicts[2] = {0};
    bool is_cut_short;
    ck_assert(legalize_candidates(verdicts, &is_cut_short, &sketch.arena, &graph, 2, 1000));

    ck_assert_int_eq(verdicts[0].is_removed + verdicts[1].is_removed, 1);
    sketch_release(&sketch);
}
END_TEST

static void expect_figure(const char *text, uint32_t latency_cycles,
                          const struct simd_machine *machine, const char *groups)
{
    struct sketch sketch = {0};
    sketch_block(&sketch, 1, text);
    struct scalar_selection scalars = select_each_operation(&sketch, latency_cycles);
    struct simd_selection vectors = select_groups(&sketch, &scalars, machine);

    expect_groups(&vectors, groups);
    ck_assert_uint_eq(vectors.candidates, vectors.of_block->count);
    sketch_release(&sketch);
}

START_TEST(figure_5c_pairs_in_topological_order_and_has_no_cycle)
{
    expect_figure(figure_5, 1, &two_free_lanes, "a c: 1; b d: 1");
}
END_TEST

/* Taking c and d first, as they stand in the block, would leave a and b without partners. */
START_TEST(figure_6_starts_at_the_highest_degree_and_finds_two_candidates)
{
    expect_figure("c = not x; d = not y; a = not z; b = not a; keep b, c, d", 1, &two_free_lanes,
                  "a c: 1; d b: 1");
}
END_TEST

/* S1 packs four operands through two ports: 4 - (2 + 0). Its user unpacks two: 4 - (0 + 2). */
START_TEST(figure_7_gains_two_cycles_after_packing)
{
    struct simd_machine machine = {.width = 2, .read_ports = 2, .write_ports = 1};
    expect_figure("a = add w, x; b = add y, z; c = mul a, b; d = mul b, a; keep c, d", 4, &machine,
                  "a b: 2; c d: 2");
}
END_TEST

/* Vertex 3 has the highest gain of those on a circuit, so only the penalty makes it the one. */
START_TEST(figure_8_removes_the_vertex_on_both_circuits)
{
    struct arena arena = {0};
    struct digraph graph;
    ck_assert(digraph_create(&graph, &arena, 5));
    const uint32_t edges[][2] = {{1, 2}, {2, 3}, {3, 2}, {3, 4}, {4, 3}};
    for (size_t index = 0; index < COUNT_OF(edges); index++) {
        vertex_set_add(digraph_row(&graph, edges[index][0]), edges[index][1]);
    }

    struct verdict verdicts[5] = {
        [1].gain_cycles = 2, [2].gain_cycles = 2, [3].gain_cycles = 3, [4].gain_cycles = 2};
    bool is_cut_short;
    ck_assert(legalize_candidates(verdicts, &is_cut_short, &arena, &graph, 2, 1000));

    const int64_t gains[] = {[1] = 2, [2] = 0, [3] = 3 - 2 * 2, [4] = 0};
    for (uint32_t vertex = 1; vertex <= 4; vertex++) {
        ck_assert_int_eq(verdicts[vertex].gain_cycles, gains[vertex]);
        ck_assert_int_eq(verdicts[vertex].is_removed, vertex == 3);
    }
    ck_assert(!is_cut_short);
    arena_release(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, figure_1_takes_12_then_8_then_4_cycles);
    tcase_add_test(tests, figure_5b_pairs_against_the_order_and_loses_a_candidate);
    tcase_add_test(tests, figure_5c_pairs_in_topological_order_and_has_no_cycle);
    tcase_add_test(tests, figure_6_starts_at_the_highest_degree_and_finds_two_candidates);
    tcase_add_test(tests, figure_7_gains_two_cycles_after_packing);
    tcase_add_test(tests, figure_8_removes_the_vertex_on_both_circuits);
}
