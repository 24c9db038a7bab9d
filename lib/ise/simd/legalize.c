/*
 * Breaks the circuits among candidates, at the vertices of least gain.
 *
 * The count of circuits only sets the order. Whether a vertex still lies on one is asked of the
 * graph itself, so the result is legal even if the count was cut short.
 */
#include "ise/simd/legalize.h"

#include <string.h>

struct walk {
    const struct digraph *graph;
    uint64_t *seen;
    uint32_t *pending;
};

static bool lies_on_circuit(const struct walk *walk, uint32_t start)
{
    const struct digraph *graph = walk->graph;
    memset(walk->seen, 0, graph->word_count * sizeof *walk->seen);
    uint32_t count = 0;
    walk->pending[count++] = start;

    while (count > 0) {
        const uint64_t *row = digraph_row(graph, walk->pending[--count]);
        if (vertex_set_has(row, start)) {
            return true;
        }
        for (uint32_t word = 0; word < graph->word_count; word++) {
            for (uint64_t fresh = row[word] & ~walk->seen[word]; fresh; fresh &= fresh - 1) {
                walk->pending[count++] = word * SET_WORD_BITS + (uint32_t)__builtin_ctzll(fresh);
            }
            walk->seen[word] |= row[word];
        }
    }
    return false;
}

static int64_t penalty_cycles(uint32_t circuit_penalty, uint64_t circuits)
{
    return (int64_t)min_u64(multiply_saturating(circuit_penalty, circuits), INT64_MAX / 2);
}

bool legalize_candidates(struct verdict *verdicts, bool *is_cut_short, struct arena *arena,
                         struct digraph *graph, uint32_t circuit_penalty, uint64_t circuit_budget)
{
    struct keyed_vertex *order = ARENA_NEW(arena, struct keyed_vertex, graph->vertex_count);
    struct walk walk = {
        .graph = graph,
        .seen = ARENA_NEW(arena, uint64_t, graph->word_count),
        .pending = ARENA_NEW(arena, uint32_t, graph->vertex_count),
    };
    struct circuit_counts circuits;
    if (!order || !walk.seen || !walk.pending || !digraph_keep_tangles(graph, arena) ||
        !circuits_count(&circuits, arena, graph, circuit_budget)) {
        return false;
    }
    *is_cut_short = circuits.is_cut_short;

    for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
        verdicts[vertex].gain_cycles -= penalty_cycles(circuit_penalty, circuits.of_vertex[vertex]);
        order[vertex] = (struct keyed_vertex){verdicts[vertex].gain_cycles, vertex};
    }
    vertices_sort(order, graph->vertex_count);

    /* Whether it is removed or lies on no circuit, no later walk needs a vertex's edges. */
    for (uint32_t index = 0; index < graph->vertex_count; index++) {
        uint32_t vertex = order[index].vertex;
        verdicts[vertex].is_removed = lies_on_circuit(&walk, vertex);
        memset(digraph_row(graph, vertex), 0, graph->word_count * sizeof *graph->rows);
    }
    return true;
}
