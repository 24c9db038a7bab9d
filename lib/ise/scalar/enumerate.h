/*
 * Lists the connected convex subgraphs that fit the ports and end in a given operation, the root.
 * Operations are connected by a data edge, or as siblings: users of one register.
 */
#ifndef ISE_SCALAR_ENUMERATE_H
#define ISE_SCALAR_ENUMERATE_H

#include "ise/scalar/subgraph.h"

/* From the best to the worst. */
enum outcome {
    OUTCOME_COMPLETE,    /* A larger size would add no subgraph. */
    OUTCOME_TOO_SMALL,   /* It might. */
    OUTCOME_INTERRUPTED, /* The work ran out, or the listener said so. */
};

struct request {
    uint32_t root;
    uint32_t most_members;
    bool joins_siblings;
    uint64_t *work_left; /* Each node that is considered takes one. */

    /* Returns false to stop. `has_siblings` marks what only `joins_siblings` finds. */
    bool (*listener)(void *context, const struct members *members, bool has_siblings);
    void *context;
};

/* NULL when memory runs out. */
struct enumerator *enumerator_create(struct arena *arena, const struct window *window,
                                     const struct scalar_limits *limits);

/* Reports each subgraph once, in a fixed order. */
enum outcome enumerate_root(struct enumerator *search, const struct request *request);

#endif
