/* The definitions behind the scalar search, by brute force. They share no code with it. */
#ifndef TESTS_ISE_SCALAR_ORACLE_H
#define TESTS_ISE_SCALAR_ORACLE_H

#include "ise/scalar.h"

/* A set has a bit for each node, so its block has at most 64. */
static inline bool set_has(uint64_t set, uint32_t node)
{
    return set >> node & 1;
}

static inline uint64_t set_of(const uint32_t *nodes, uint32_t count)
{
    uint64_t set = 0;
    for (uint32_t index = 0; index < count; index++) {
        set |= UINT64_C(1) << nodes[index];
    }
    return set;
}

/* Two operations or more, connected, convex and within the ports. */
bool oracle_is_legal(const struct flow_block *block, uint64_t set,
                     const struct scalar_limits *limits);

struct oracle_subgraph {
    const struct flow_block *block;
    const uint32_t *nodes;
    uint32_t count;
    bool reads_constants;
};

/* Tries every pairing of the nodes, and every way to commute. */
bool oracle_are_isomorphic(const struct oracle_subgraph *left, const struct oracle_subgraph *right);

#endif
