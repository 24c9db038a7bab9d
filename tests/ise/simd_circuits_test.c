/* Circuits and their removal, against a brute force that lists every circuit of a seeded graph. */
#include "harness/suite.h"
#include "ise/simd/legalize.h"
#include "sketch.h"

enum {
    MOST_VERTICES = 8,
    SEED_COUNT = 600,
    SPACING = 23, /* Between the vertices in use, so that sets take several words. */
    PENALTY = 2,
};

struct sample {
    uint32_t count;
    bool has_edge[MOST_VERTICES][MOST_VERTICES];
    int64_t gains[MOST_VERTICES];
    uint32_t circuits[1 << MOST_VERTICES]; /* For each set, those through exactly its vertices. */
};

static void list_circuits(struct sample *sample, uint32_t start, uint32_t last, uint32_t path)
{
    sample->circuits[path] += sample->has_edge[last][start];
    for (uint32_t next = start + 1; next < sample->count; next++) {
        if (sample->has_edge[last][next] && !((path >> next) & 1)) {
            list_circuits(sample, start, next, path | 1u << next);
        }
    }
}

static struct sample draw_sample(uint64_t seed)
{
    struct sample sample = {.count = 1 + sketch_draw(&seed, MOST_VERTICES)};
    uint32_t percent = 10 + sketch_draw(&seed, 60);
    for (uint32_t from = 0; from < sample.count; from++) {
        sample.gains[from] = sketch_draw(&seed, 12);
        for (uint32_t to = 0; to < sample.count; to++) {
            sample.has_edge[from][to] = from != to && sketch_draw(&seed, 100) < percent;
        }
    }
    for (uint32_t start = 0; start < sample.count; start++) {
        list_circuits(&sample, start, start, 1u << start);
    }
    return sample;
}

static struct digraph make_graph(struct arena *arena, const struct sample *sample)
{
    struct digraph graph;
    ck_assert(digraph_create(&graph, arena, sample->count * SPACING));
    for (uint32_t from = 0; from < sample->count; from++) {
        for (uint32_t to = 0; to < sample->count; to++) {
            if (sample->has_edge[from][to]) {
                vertex_set_add(digraph_row(&graph, from * SPACING), to * SPACING);
            }
        }
    }
    return graph;
}

static uint32_t circuits_through(const struct sample *sample, uint32_t vertex, uint32_t removed,
                                 int most_vertices)
{
    uint32_t count = 0;
    for (uint32_t set = 0; set < COUNT_OF(sample->circuits); set++) {
        if (((set >> vertex) & 1) && !(set & removed) && __builtin_popcount(set) <= most_vertices) {
            count += sample->circuits[set];
        }
    }
    return count;
}

START_TEST(circuit_counts_equal_brute_force)
{
    for (uint64_t seed = 0; seed < SEED_COUNT; seed++) {
        struct arena arena = {0};
        struct sample sample = draw_sample(seed);
        struct digraph graph = make_graph(&arena, &sample);
        struct circuit_counts counts;
        ck_assert(circuits_count(&counts, &arena, &graph, UINT64_MAX));

        ck_assert(!counts.is_cut_short);
        for (size_t vertex = 0; vertex < sample.count; vertex++) {
            ck_assert_uint_eq(counts.of_vertex[vertex * SPACING],
                              circuits_through(&sample, (uint32_t)vertex, 0, MOST_VERTICES));
        }
        arena_release(&arena);
    }
}
END_TEST

/* Algorithm 2 on the list of circuits, with a penalty for those of up to `most_vertices`. */
static uint32_t remove_by_brute_force(const struct sample *sample, int most_vertices)
{
    for (uint32_t removed = 0;;) {
        uint32_t least = 0;
        int64_t least_gain = INT64_MAX;
        for (uint32_t vertex = 0; vertex < sample->count; vertex++) {
            int64_t gain = sample->gains[vertex] -
                           PENALTY * (int64_t)circuits_through(sample, vertex, 0, most_vertices);
            if (gain < least_gain && circuits_through(sample, vertex, removed, MOST_VERTICES)) {
                least = 1u << vertex;
                least_gain = gain;
            }
        }
        if (!least) {
            return removed;
        }
        removed |= least;
    }
}

static const uint64_t budgets[] = {0, 30, UINT64_MAX};

START_TEST(the_least_gain_on_a_circuit_goes_until_none_is_left)
{
    for (uint64_t seed = 0; seed < SEED_COUNT; seed++) {
        struct arena arena = {0};
        struct sample sample = draw_sample(seed);
        struct digraph graph = make_graph(&arena, &sample);
        struct verdict verdicts[MOST_VERTICES * SPACING] = {0};
        for (size_t vertex = 0; vertex < sample.count; vertex++) {
            verdicts[vertex * SPACING].gain_cycles = sample.gains[vertex];
        }
        bool is_cut_short;
        ck_assert(
            legalize_candidates(verdicts, &is_cut_short, &arena, &graph, PENALTY, budgets[_i]));

        uint32_t removed = 0;
        for (size_t vertex = 0; vertex < sample.count; vertex++) {
            removed |= (uint32_t)verdicts[vertex * SPACING].is_removed << vertex;
        }
        ck_assert_uint_eq(removed,
                          remove_by_brute_force(&sample, is_cut_short ? 2 : MOST_VERTICES));
        ck_assert(budgets[_i] != 0 || is_cut_short == (removed != 0));
        arena_release(&arena);
    }
}
END_TEST

START_TEST(the_budget_ends_a_count_of_more_than_99_factorial_circuits)
{
    struct arena arena = {0};
    struct digraph graph;
    struct verdict verdicts[100] = {[42] = {.gain_cycles = 1}};
    ck_assert(digraph_create(&graph, &arena, COUNT_OF(verdicts)));
    for (uint32_t from = 0; from < graph.vertex_count; from++) {
        for (uint32_t step = 1; step < graph.vertex_count; step++) {
            vertex_set_add(digraph_row(&graph, from), (from + step) % graph.vertex_count);
        }
    }

    bool is_cut_short;
    ck_assert(legalize_candidates(verdicts, &is_cut_short, &arena, &graph, UINT32_MAX, 100000));
    ck_assert(is_cut_short);
    for (uint32_t vertex = 0; vertex < graph.vertex_count; vertex++) {
        ck_assert_int_eq(verdicts[vertex].is_removed, vertex != 42);
    }
    arena_release(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, circuit_counts_equal_brute_force);
    add_table_test(tests, the_least_gain_on_a_circuit_goes_until_none_is_left, budgets);
    tcase_add_test(tests, the_budget_ends_a_count_of_more_than_99_factorial_circuits);
}
