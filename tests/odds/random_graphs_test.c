/*
 * The need on random graphs, against a method that shares nothing with the library's: the matrix of
 * one step is squared until it stands for 2^100 of them.
 *
 * Any block may follow any other, so the graphs have irreducible and endless loops. The first block
 * defines the address, and the second has the load.
 */
#include <stdio.h>

#include "harness/random.h"
#include "odds/rig.h"
#include "support/common.h"

enum {
    BLOCKS = 12,
    MOST_EDGES = 3,
    FOUND = BLOCKS, /* Two more states, which are never left. */
    LOST,
    STATES,
    SQUARINGS = 100,
    GRAPHS = 400,
};

struct graph {
    unsigned edge_counts[BLOCKS];
    unsigned targets[BLOCKS][MOST_EDGES];
    unsigned weights[BLOCKS][MOST_EDGES];
    bool has_load[BLOCKS];
};

struct matrix {
    double chances[STATES][STATES];
};

static struct graph draw_graph(uint64_t *seed)
{
    static const unsigned weights[] = {1, 1, 2, 3, 7, 100, 9999};

    struct graph graph;
    for (unsigned block = 0; block < BLOCKS; block++) {
        graph.edge_counts[block] =
            random_choice(seed, 12) == 0 ? 0 : 1 + random_choice(seed, MOST_EDGES);
        graph.has_load[block] = block == 1 || random_choice(seed, 10) == 0;
        for (unsigned edge = 0; edge < MOST_EDGES; edge++) {
            graph.targets[block][edge] = random_choice(seed, BLOCKS);
            bool is_never_taken = edge > 0 && random_choice(seed, 10) == 0;
            graph.weights[block][edge] =
                is_never_taken ? 0 : weights[random_choice(seed, COUNT_OF(weights))];
        }
    }
    return graph;
}

static char *write_terminator(char *end, const struct graph *graph, unsigned block)
{
    if (graph->edge_counts[block] == 0) {
        return end + sprintf(end, "ret void\n");
    }
    end += sprintf(end, "switch i32 %%n, label %%b%u [", graph->targets[block][0]);
    for (unsigned edge = 1; edge < graph->edge_counts[block]; edge++) {
        end += sprintf(end, "i32 %u, label %%b%u ", edge, graph->targets[block][edge]);
    }
    end += sprintf(end, "], !prof !{!\"branch_weights\"");
    for (unsigned edge = 0; edge < graph->edge_counts[block]; edge++) {
        end += sprintf(end, ", i32 %u", graph->weights[block][edge]);
    }
    return end + sprintf(end, "}\n");
}

static struct rig build(const struct graph *graph)
{
    char text[4096];
    char *end = text + sprintf(text, "entry: br label %%b0\n");
    for (unsigned block = 0; block < BLOCKS; block++) {
        end +=
            sprintf(end, "b%u: %s %s %s ", block, block == 0 ? "%e = call ptr @source()" : "",
                    block == 1 ? "%load =" : "", graph->has_load[block] ? "load i8, ptr %e" : "");
        end = write_terminator(end, graph, block);
    }
    return rig_create(text, "off");
}

static void normalize(struct matrix *matrix)
{
    for (unsigned from = 0; from < STATES; from++) {
        double total = 0;
        for (unsigned to = 0; to < STATES; to++) {
            total += matrix->chances[from][to];
        }
        for (unsigned to = 0; to < STATES; to++) {
            double chance = matrix->chances[from][to] / total;
            matrix->chances[from][to] = chance < 1e-100 ? 0 : chance; /* Subnormals are slow. */
        }
    }
}

static struct matrix square(const struct matrix *matrix)
{
    struct matrix product = {0};
    for (unsigned from = 0; from < STATES; from++) {
        for (unsigned by = 0; by < STATES; by++) {
            for (unsigned to = 0; matrix->chances[from][by] > 0 && to < STATES; to++) {
                product.chances[from][to] += matrix->chances[from][by] * matrix->chances[by][to];
            }
        }
    }
    normalize(&product);
    return product;
}

static unsigned state_on_entering(const struct graph *graph, unsigned block, unsigned stop)
{
    if (block > 0 && graph->has_load[block]) {
        return FOUND;
    }
    return block == 0 || block == stop ? LOST : block;
}

static double find_need(const struct graph *graph, unsigned start, caif_horizon horizon)
{
    unsigned stop = horizon == CAIF_HORIZON_VISIT ? start : 0;
    struct matrix matrix = {.chances = {[FOUND][FOUND] = 1, [LOST][LOST] = 1}};
    for (unsigned block = 0; block < BLOCKS; block++) {
        matrix.chances[block][LOST] = graph->edge_counts[block] == 0;
        for (unsigned edge = 0; edge < graph->edge_counts[block]; edge++) {
            unsigned state = state_on_entering(graph, graph->targets[block][edge], stop);
            matrix.chances[block][state] += graph->weights[block][edge];
        }
    }
    normalize(&matrix);
    for (unsigned round = 0; round < SQUARINGS; round++) {
        matrix = square(&matrix);
    }
    return matrix.chances[start][FOUND];
}

START_TEST(the_need_is_the_limit_of_many_steps)
{
    uint64_t seed = 1;
    unsigned uncertain_count = 0;
    for (unsigned number = 0; number < GRAPHS; number++) {
        struct graph graph = draw_graph(&seed);
        struct rig rig = build(&graph);
        unsigned start = random_choice(&seed, BLOCKS);
        caif_horizon horizon = number % 2 ? CAIF_HORIZON_CALL : CAIF_HORIZON_VISIT;
        char name[16];
        (void)sprintf(name, "b%u", start);

        /* The library says nothing of unreachable blocks. */
        if (rig_branch(&rig, name).edge_count > 0 && rig_branch(&rig, "b1").edge_count > 0) {
            double expected = find_need(&graph, start, horizon);
            ck_assert_double_eq_tol(rig_need(&rig, name, horizon), expected, 1e-11);
            uncertain_count += expected > 1e-6 && expected < 1 - 1e-6;
        }
        rig_destroy(&rig);
    }
    ck_assert_uint_gt(uncertain_count, GRAPHS / 5);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_need_is_the_limit_of_many_steps);
}
