/* Directed graphs as matrices of bits, which suit transitive dependences: those are dense. */
#ifndef ISE_SIMD_DIGRAPH_H
#define ISE_SIMD_DIGRAPH_H

#include "support/arena.h"

#define NO_VERTEX UINT32_MAX

enum {
    SET_WORD_BITS = 64
};

struct digraph {
    uint32_t vertex_count;
    uint32_t word_count; /* Of a set of its vertices. */
    uint64_t *rows;      /* For each vertex, the set of its successors. */
};

/* A vertex with the number that it is sorted by. */
struct keyed_vertex {
    int64_t key;
    uint32_t vertex;
};

/* A graph without edges. False when memory runs out. */
bool digraph_create(struct digraph *graph, struct arena *arena, uint32_t vertex_count);

/* The least member of `set` that is at least `first`, or NO_VERTEX. */
uint32_t digraph_next(const struct digraph *graph, const uint64_t *set, uint32_t first);

/* Deletes every edge that lies on no circuit. False when memory runs out. */
bool digraph_keep_tangles(struct digraph *graph, struct arena *arena);

/* By ascending key, and then by vertex. */
void vertices_sort(struct keyed_vertex *vertices, uint32_t count);

/* The body may remove members. */
#define FOR_EACH_VERTEX(vertex, graph, set)                                    \
    for (uint32_t vertex = digraph_next(graph, set, 0); (vertex) != NO_VERTEX; \
         (vertex) = digraph_next(graph, set, (vertex) + 1))

static inline uint64_t *digraph_row(const struct digraph *graph, uint32_t vertex)
{
    return &graph->rows[(size_t)vertex * graph->word_count];
}

static inline bool vertex_set_has(const uint64_t *set, uint32_t vertex)
{
    return (set[vertex / SET_WORD_BITS] >> (vertex % SET_WORD_BITS)) & 1;
}

static inline void vertex_set_add(uint64_t *set, uint32_t vertex)
{
    set[vertex / SET_WORD_BITS] |= UINT64_C(1) << (vertex % SET_WORD_BITS);
}

static inline void vertex_set_remove(uint64_t *set, uint32_t vertex)
{
    set[vertex / SET_WORD_BITS] &= ~(UINT64_C(1) << (vertex % SET_WORD_BITS));
}

#endif
