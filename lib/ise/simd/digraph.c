/* Makes, scans and sorts sets of vertices. */
#include "ise/simd/digraph.h"

#include <stdlib.h>

bool digraph_create(struct digraph *graph, struct arena *arena, uint32_t vertex_count)
{
    graph->vertex_count = vertex_count;
    graph->word_count = (vertex_count + SET_WORD_BITS - 1) / SET_WORD_BITS;
    graph->rows = ARENA_NEW(arena, uint64_t, (size_t)vertex_count * graph->word_count);
    return graph->rows;
}

uint32_t digraph_next(const struct digraph *graph, const uint64_t *set, uint32_t first)
{
    uint64_t wanted = UINT64_MAX << (first % SET_WORD_BITS);
    for (uint32_t word = first / SET_WORD_BITS; word < graph->word_count; word++) {
        if (set[word] & wanted) {
            return word * SET_WORD_BITS + (uint32_t)__builtin_ctzll(set[word] & wanted);
        }
        wanted = UINT64_MAX;
    }
    return NO_VERTEX;
}

static int compare_vertices(const void *left_item, const void *right_item)
{
    const struct keyed_vertex *left = left_item;
    const struct keyed_vertex *right = right_item;
    if (left->key != right->key) {
        return left->key < right->key ? -1 : 1;
    }
    return (left->vertex > right->vertex) - (left->vertex < right->vertex);
}

void vertices_sort(struct keyed_vertex *vertices, uint32_t count)
{
    qsort(vertices, count, sizeof *vertices, compare_vertices);
}
