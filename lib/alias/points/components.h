/* The strongly connected components of a graph of numbered vertices. */
#ifndef ALIAS_POINTS_COMPONENTS_H
#define ALIAS_POINTS_COMPONENTS_H

#include "support/vector.h"

struct arc {
    uint32_t from;
    uint32_t to;
};

struct graph {
    uint32_t vertex_count;
    VECTOR(struct arc) arcs;
};

struct components {
    uint32_t *order;   /* All vertices, by component; each component after those that it reaches. */
    uint32_t *leaders; /* For each vertex, one that stands for its component. */
};

/* Takes linear time, and no recursion. False when memory runs out. */
bool components_find(struct components *components, struct arena *arena, const struct graph *graph);

#endif
