/* Enumeration and merging, against brute force. */
#include "harness/suite.h"
#include "ise/scalar/survey.h"
#include "ise/scalar_oracle.h"
#include "ise/sketch.h"
#include "support/map.h"

struct findings {
    struct catalogue catalogue;
    struct scalar_selection counts;
};

/* With slow software every subgraph saves cycles, so the catalogue keeps them all. */
static struct findings survey(struct sketch *sketch, const struct scalar_limits *limits)
{
    for (size_t index = 0; index < sketch->program.blocks.count; index++) {
        struct flow_block *block = &sketch->program.blocks.items[index];
        for (uint32_t node = 0; node < block->node_count; node++) {
            block->nodes[node].software_cycles = 3;
        }
    }

    struct findings findings = {
        .catalogue = {.arena = &sketch->arena, .program = &sketch->program, .limits = limits}};
    ck_assert(survey_program(&findings.catalogue, &findings.counts));
    ck_assert_uint_le(findings.counts.work, limits->budget);
    return findings;
}

/* Declares `next`, and the `index` of its pattern. */
#define FOR_EACH_OCCURRENCE(findings)                                            \
    for (size_t index = 0; index < (findings).catalogue.patterns.count; index++) \
        for (const struct occurrence *next =                                     \
                 (findings).catalogue.patterns.items[index]->occurrences;        \
             next; next = next->next)

static struct sketch_shape shape_for(uint64_t *state, uint32_t statements)
{
    struct sketch_shape shape = {.statements = statements};
    shape.inputs = 1 + sketch_draw(state, 5);
    shape.kinds = 1 + sketch_draw(state, 7);
    shape.reach = sketch_draw(state, 8);
    shape.fixed_percent = sketch_draw(state, 25);
    shape.order_percent = sketch_draw(state, 40);
    shape.constant_percent = sketch_draw(state, 60);
    shape.live_percent = sketch_draw(state, 20);
    shape.wide_percent = sketch_draw(state, 2) * 20;
    return shape;
}

START_TEST(enumeration_equals_brute_force)
{
    uint64_t total = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        uint64_t state = seed;
        struct sketch sketch = {0};
        struct sketch_shape shape = shape_for(&state, 2 + seed % 11);
        const struct flow_block *block = sketch_random_block(&sketch, 1, seed, &shape);
        struct scalar_limits limits = {.read_ports = 1 + sketch_draw(&state, 6),
                                       .budget = UINT64_MAX};
        limits.write_ports = 1 + sketch_draw(&state, 4);
        struct findings findings = survey(&sketch, &limits);

        struct map found = {0};
        FOR_EACH_OCCURRENCE(findings)
        {
            if (!next->reads_constants) {
                map_put(&sketch.arena, &found, set_of(next->nodes, next->node_count), &found);
            }
        }

        uint64_t operations = 0;
        for (uint32_t node = 0; node < block->node_count; node++) {
            operations |= (uint64_t)(block->nodes[node].role == ROLE_OPERATION) << node;
        }
        uint64_t legal_count = 0;
        for (uint64_t set = operations; set; set = (set - 1) & operations) {
            bool is_legal = oracle_is_legal(block, set, &limits);
            if (is_legal != (map_find(&found, set) != NULL)) {
                ck_abort_msg("seed %lu, set %lx: legal is %d", seed, set, is_legal);
            }
            legal_count += is_legal;
        }
        ck_assert_uint_eq(findings.counts.subgraphs, legal_count);
        ck_assert_uint_eq(findings.counts.blocks_cut_short, 0);
        total += legal_count;
        sketch_release(&sketch);
    }
    ck_assert_uint_gt(total, 5000);
}
END_TEST

/* A chain of n has n - k + 1 runs of k. It spans several words of a row. */
START_TEST(a_long_chain_has_all_its_runs_up_to_the_largest_size)
{
    struct sketch sketch = {0};
    struct sketch_shape chain = {.statements = 200, .inputs = 1, .kinds = 1, .reach = 1};
    sketch_random_block(&sketch, 1, 0, &chain);
    struct scalar_limits limits = {.read_ports = 4, .write_ports = 2, .budget = UINT64_MAX};
    struct findings findings = survey(&sketch, &limits);

    ck_assert_uint_eq(findings.counts.subgraphs, (199 + 169) * 31 / 2);
    ck_assert_uint_eq(findings.counts.patterns, 31);
    sketch_release(&sketch);
}
END_TEST

static struct oracle_subgraph subgraph_of(const struct sketch *sketch,
                                          const struct occurrence *occurrence)
{
    return (struct oracle_subgraph){&sketch->program.blocks.items[occurrence->block],
                                    occurrence->nodes, occurrence->node_count,
                                    occurrence->reads_constants};
}

/* Without colours, as if every hash collided. */
static bool match_blindly(const struct oracle_subgraph *left, const struct oracle_subgraph *right)
{
    struct shape one;
    struct shape other;
    uint8_t images[MOST_VERTICES];
    shape_describe(&one, left->block, left->nodes, left->count, left->reads_constants);
    shape_describe(&other, right->block, right->nodes, right->count, right->reads_constants);
    return shape_match(&one, &other, images);
}

START_TEST(subgraphs_merge_exactly_when_they_are_isomorphic)
{
    uint64_t merged_count = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        uint64_t state = seed;
        struct sketch sketch = {0};
        struct sketch_shape shape = shape_for(&state, 5);
        shape.kinds = 1 + seed % 3;
        for (uint64_t block = 0; block < 16; block++) {
            sketch_random_block(&sketch, 1, 100 * seed + block, &shape);
        }
        struct scalar_limits limits = {.read_ports = 4, .write_ports = 3, .budget = UINT64_MAX};
        struct findings findings = survey(&sketch, &limits);

        FOR_EACH_OCCURRENCE(findings)
        {
            struct oracle_subgraph subgraph = subgraph_of(&sketch, next);
            merged_count += next->next != NULL;
            for (size_t other = 0; other <= index; other++) {
                struct oracle_subgraph model =
                    subgraph_of(&sketch, findings.catalogue.patterns.items[other]->model);
                if (oracle_are_isomorphic(&model, &subgraph) != (other == index) ||
                    match_blindly(&model, &subgraph) != (other == index)) {
                    ck_abort_msg("seed %lu: patterns %zu and %zu", seed, other, index);
                }
            }
        }
        sketch_release(&sketch);
    }
    ck_assert_uint_gt(merged_count, 1000);
}
END_TEST

static const struct sketch_shape dense = {.statements = 5000, .inputs = 4, .kinds = 7, .reach = 6};

START_TEST(a_block_that_is_cut_short_is_covered_evenly)
{
    struct sketch sketch = {0};
    const struct flow_block *block = sketch_random_block(&sketch, 1, 1, &dense);
    struct scalar_limits limits = {.read_ports = 4, .write_ports = 2, .budget = 50000};
    struct findings findings = survey(&sketch, &limits);
    ck_assert_uint_eq(findings.counts.blocks_cut_short, 1);

    uint64_t in_tenth[10] = {0};
    FOR_EACH_OCCURRENCE(findings)
    {
        ck_assert_uint_eq(next->node_count, 2);
        in_tenth[next->nodes[0] * 10 / block->node_count]++;
    }
    for (size_t tenth = 0; tenth < COUNT_OF(in_tenth); tenth++) {
        ck_assert_uint_gt(in_tenth[tenth], findings.counts.subgraphs / 20);
    }
    sketch_release(&sketch);
}
END_TEST

START_TEST(the_hotter_of_two_equal_blocks_gets_more_work)
{
    struct sketch sketch = {0};
    sketch_random_block(&sketch, 1, 1, &dense);
    sketch_random_block(&sketch, 100, 1, &dense);
    struct scalar_limits limits = {.read_ports = 4, .write_ports = 2, .budget = 100000};
    struct findings findings = survey(&sketch, &limits);

    uint64_t in_block[2] = {0};
    FOR_EACH_OCCURRENCE(findings)
    {
        in_block[next->block]++;
    }
    ck_assert_uint_gt(in_block[0], 0);
    ck_assert_uint_gt(in_block[1], 5 * in_block[0]);
    sketch_release(&sketch);
}
END_TEST

/* The first block's share is a tenth, and it needs more. It must not find anything twice. */
START_TEST(an_interrupted_block_goes_on_with_the_work_that_others_leave)
{
    struct sketch sketch = {0};
    struct sketch_shape tangle = {.statements = 30, .inputs = 2, .kinds = 3, .reach = 4};
    sketch_random_block(&sketch, 1, 1, &tangle);
    for (uint32_t index = 0; index < 135; index++) {
        sketch_block(&sketch, 1, "a = not x; b = not y");
    }
    struct scalar_limits limits = {.read_ports = 4, .write_ports = 2, .budget = UINT64_MAX};
    struct findings whole = survey(&sketch, &limits);

    limits.budget = 2 * whole.counts.work;
    struct findings resumed = survey(&sketch, &limits);
    ck_assert_uint_gt(resumed.counts.work, whole.counts.work);
    ck_assert_uint_eq(resumed.counts.blocks_cut_short, 0);
    ck_assert_uint_eq(resumed.counts.subgraphs, whole.counts.subgraphs);
    ck_assert_uint_eq(resumed.counts.patterns, whole.counts.patterns);
    sketch_release(&sketch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, enumeration_equals_brute_force);
    tcase_add_test(tests, a_long_chain_has_all_its_runs_up_to_the_largest_size);
    tcase_add_test(tests, subgraphs_merge_exactly_when_they_are_isomorphic);
    tcase_add_test(tests, a_block_that_is_cut_short_is_covered_evenly);
    tcase_add_test(tests, the_hotter_of_two_equal_blocks_gets_more_work);
    tcase_add_test(tests, an_interrupted_block_goes_on_with_the_work_that_others_leave);
}
