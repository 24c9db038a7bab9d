/* Algorithm 1: clusters the independent instances of an instruction into candidates. */
#ifndef ISE_SIMD_CANDIDATES_H
#define ISE_SIMD_CANDIDATES_H

#include "ise/simd/dependences.h"

/* One instruction's dependence graph, with its vertices numbered by priority. */
struct ranking {
    struct digraph descendants;
    uint32_t *instances; /* For each vertex. */
};

struct ranking_list {
    VECTOR(struct ranking) of_instruction;
};

/* The lanes of each candidate, as positions among the block's instances. */
struct candidate_list {
    VECTOR(struct node_set) lanes;
};

/* Ranks each instruction that has several instances in the block. False when memory runs out. */
bool candidates_rank(struct ranking_list *rankings, struct arena *arena,
                     const struct dependences *dependences);

/* Adds candidates with `least_lanes` to `most_lanes` lanes. False when memory runs out. */
bool candidates_form(struct candidate_list *candidates, struct arena *arena,
                     const struct ranking *ranking, uint32_t least_lanes, uint32_t most_lanes);

#endif
