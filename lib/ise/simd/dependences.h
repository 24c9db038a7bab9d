/* What depends on what in a block, once each of its instances is one unit. */
#ifndef ISE_SIMD_DEPENDENCES_H
#define ISE_SIMD_DEPENDENCES_H

#include "ise/scalar.h"
#include "ise/simd/digraph.h"

struct unit_edge {
    uint32_t from;
    uint32_t to;
};

/* The first units are the instances. A node outside them is the unit `instance_count + node`. */
struct dependences {
    const struct flow_block *block;
    const struct instance *instances;
    uint32_t instance_count;
    uint32_t unit_count;

    uint32_t *unit_of;              /* For each node. */
    struct node_set *readers;       /* For each node, an instance for each input that it is. */
    VECTOR(struct unit_edge) edges; /* Of data and of order, by topological order of `from`. */
    uint64_t *reached;              /* Scratch space: a word for each unit. */
};

/* False when memory runs out. */
bool dependences_find(struct dependences *dependences, struct arena *arena,
                      const struct flow_block *block, const struct block_instances *instances);

/*
 * Fills a graph whose vertices are sets of instances: `vertex_of` has each instance's, or
 * NO_VERTEX. An edge stands for any path from a member of one to a member of the other, whatever
 * lies on it. So the edges between the other vertices stay right when one is given up.
 */
void dependences_connect(const struct dependences *dependences, const uint32_t *vertex_of,
                         struct digraph *graph);

#endif
