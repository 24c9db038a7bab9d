/*
 * A large matching of low cost, in a graph whose edges are dear to confirm. Nothing here knows of
 * LLVM.
 *
 * Edges are taken cheapest first, and then traded along augmenting paths: first among the preferred
 * edges alone, then among all. Searches are bounded and do not shrink odd cycles, so time is linear
 * after sorting, and the matching is always maximal and nearly always the largest.
 */
#ifndef FUSE_MATCHING_H
#define FUSE_MATCHING_H

#include "support/arena.h"

enum edge_state {
    EDGE_UNTRIED,
    EDGE_USABLE,
    EDGE_UNUSABLE,
};

struct edge {
    uint32_t ends[2];
    uint32_t cost;
    bool is_preferred;
    enum edge_state state;
};

struct matching {
    size_t vertex_count;
    struct edge *edges; /* They get sorted. */
    size_t edge_count;

    /* Asked about an untried edge when that is about to be taken. */
    bool (*confirm)(void *context, const struct edge *edge);
    void *context;

    struct edge **matched; /* The result: each vertex's edge, or NULL. */
};

/* Fills in `matched`, in `arena`. False when memory runs out. */
bool matching_find(struct matching *matching, struct arena *arena);

#endif
