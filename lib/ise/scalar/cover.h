/* The occurrences that are chosen so far. They never overlap, and never close a cycle. */
#ifndef ISE_SCALAR_COVER_H
#define ISE_SCALAR_COVER_H

#include "ise/scalar/catalogue.h"

struct placement {
    const struct pattern *pattern;
    const struct occurrence *occurrence;
};

struct cover {
    const struct flow_program *program;
    struct cell **cells;          /* For each block, for each node. */
    struct placement *placements; /* Those of a pattern are together. */
    size_t placement_count;
    uint32_t *stack;
    uint64_t stamp;
    uint64_t effort; /* Occurrences and nodes visited so far. */
};

/* False when memory runs out. Nothing else allocates. */
bool cover_start(struct cover *cover, struct arena *arena, const struct flow_program *program);

void cover_clear(struct cover *cover);

/* Places each occurrence that still fits, and returns the weighted cycles that they save. */
double cover_place(struct cover *cover, const struct pattern *pattern);

/*
 * What that would return, if cycles were allowed. With `displaces` it may also take nodes that are
 * owned, each at the loss of its part of the owner's saving.
 */
double cover_estimate(struct cover *cover, const struct pattern *pattern, bool displaces);

#endif
