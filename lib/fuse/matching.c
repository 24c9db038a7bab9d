#include "fuse/matching.h"

#include <stdlib.h>

enum {
    STEPS_PER_SEARCH = 64 /* Matched edges that one search may follow. It bounds the recursion. */
};

struct vertex {
    struct edge **edges; /* Cheapest first. */
    size_t degree;
    uint64_t search; /* The latest one that came here. */
};

struct matcher {
    struct matching *matching;
    struct vertex *vertices;
    bool takes_any_edge;
    uint64_t search;
    unsigned steps_left;
};

static int compare_edges(const void *left_edge, const void *right_edge)
{
    const struct edge *left = left_edge;
    const struct edge *right = right_edge;
    if (left->cost != right->cost) {
        return left->cost < right->cost ? -1 : 1;
    }
    int end = left->ends[0] == right->ends[0];
    return (left->ends[end] > right->ends[end]) - (left->ends[end] < right->ends[end]);
}

static bool link_vertices(struct matcher *matcher, struct arena *arena)
{
    struct matching *matching = matcher->matching;
    struct edge **room = ARENA_NEW(arena, struct edge *, 2 * matching->edge_count + 1);
    if (!room) {
        return false;
    }

    for (size_t index = 0; index < 2 * matching->edge_count; index++) {
        matcher->vertices[matching->edges[index / 2].ends[index % 2]].degree++;
    }
    for (size_t index = 0; index < matching->vertex_count; index++) {
        matcher->vertices[index].edges = room;
        room += matcher->vertices[index].degree;
        matcher->vertices[index].degree = 0;
    }
    for (size_t index = 0; index < 2 * matching->edge_count; index++) {
        struct edge *edge = &matching->edges[index / 2];
        struct vertex *vertex = &matcher->vertices[edge->ends[index % 2]];
        vertex->edges[vertex->degree++] = edge;
    }
    return true;
}

static uint32_t other_end(const struct edge *edge, uint32_t end)
{
    return edge->ends[edge->ends[0] == end];
}

static bool is_usable(const struct matcher *matcher, struct edge *edge)
{
    const struct matching *matching = matcher->matching;
    if (!edge->is_preferred && !matcher->takes_any_edge) {
        return false;
    }
    if (edge->state == EDGE_UNTRIED) {
        edge->state = matching->confirm(matching->context, edge) ? EDGE_USABLE : EDGE_UNUSABLE;
    }
    return edge->state == EDGE_USABLE;
}

static void take(struct matching *matching, struct edge *edge)
{
    matching->matched[edge->ends[0]] = edge;
    matching->matched[edge->ends[1]] = edge;
}

/* Finds a vertex a new partner, which in turn may have to find one for its own. */
static bool augment(struct matcher *matcher, uint32_t from)
{
    struct edge **matched = matcher->matching->matched;
    const struct vertex *vertex = &matcher->vertices[from];
    matcher->vertices[from].search = matcher->search;

    for (size_t index = 0; index < vertex->degree; index++) {
        struct edge *edge = vertex->edges[index];
        uint32_t to = other_end(edge, from);
        if (!matched[to] && matcher->vertices[to].search != matcher->search &&
            is_usable(matcher, edge)) {
            take(matcher->matching, edge);
            return true;
        }
    }

    for (size_t index = 0; index < vertex->degree && matcher->steps_left > 0; index++) {
        struct edge *edge = vertex->edges[index];
        uint32_t to = other_end(edge, from);
        if (!matched[to] || matcher->vertices[to].search == matcher->search ||
            !is_usable(matcher, edge)) {
            continue;
        }
        matcher->vertices[to].search = matcher->search;
        matcher->steps_left--;
        if (augment(matcher, other_end(matched[to], to))) {
            take(matcher->matching, edge);
            return true;
        }
    }
    return false;
}

static void grow(struct matcher *matcher)
{
    struct matching *matching = matcher->matching;
    for (size_t index = 0; index < matching->edge_count; index++) {
        struct edge *edge = &matching->edges[index];
        if (!matching->matched[edge->ends[0]] && !matching->matched[edge->ends[1]] &&
            is_usable(matcher, edge)) {
            take(matching, edge);
        }
    }

    for (uint32_t vertex = 0; vertex < matching->vertex_count; vertex++) {
        if (!matching->matched[vertex]) {
            matcher->search++;
            matcher->steps_left = STEPS_PER_SEARCH;
            augment(matcher, vertex);
        }
    }
}

bool matching_find(struct matching *matching, struct arena *arena)
{
    struct matcher matcher = {.matching = matching,
                              .vertices = ARENA_NEW(arena, struct vertex, matching->vertex_count)};
    matching->matched = ARENA_NEW(arena, struct edge *, matching->vertex_count);
    if (matching->edge_count > 0) {
        qsort(matching->edges, matching->edge_count, sizeof *matching->edges, compare_edges);
    }
    if (!matcher.vertices || !matching->matched || !link_vertices(&matcher, arena)) {
        return false;
    }

    grow(&matcher);
    matcher.takes_any_edge = true;
    grow(&matcher);
    return true;
}
