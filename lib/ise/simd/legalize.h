/* Algorithm 2: removes candidates until their dependence graph has no circuit. */
#ifndef ISE_SIMD_LEGALIZE_H
#define ISE_SIMD_LEGALIZE_H

#include "ise/simd/digraph.h"

struct circuit_counts {
    uint64_t *of_vertex; /* The elementary circuits that it lies on. */
    bool is_cut_short;   /* The budget ended, so only those of two vertices are counted. */
};

struct verdict {
    int64_t gain_cycles; /* Given by equation 1, and lowered by equation 4. */
    bool is_removed;
};

/* Follows at most `budget` edges. False when memory runs out. */
bool circuits_count(struct circuit_counts *counts, struct arena *arena, const struct digraph *graph,
                    uint64_t budget);

/*
 * Completes each vertex's verdict. The rest have no circuit, whatever the budget. It uses the graph
 * up. False when memory runs out.
 */
bool legalize_candidates(struct verdict *verdicts, bool *is_cut_short, struct arena *arena,
                         struct digraph *graph, uint32_t circuit_penalty, uint64_t circuit_budget);

#endif
