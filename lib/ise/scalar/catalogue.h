/* The subgraphs of a program, filed by what they compute. */
#ifndef ISE_SCALAR_CATALOGUE_H
#define ISE_SCALAR_CATALOGUE_H

#include "ise/scalar/shape.h"

struct occurrence {
    struct occurrence *next;
    uint32_t block;
    uint32_t saved_cycles; /* In one run. It may be zero only in a pattern's model. */
    uint8_t node_count;
    bool reads_constants;
    uint32_t nodes[]; /* Ascending. */
};

/* There may be millions, so a pattern describes its model anew instead of keeping a shape. */
struct pattern {
    struct pattern *next_in_bucket;
    const struct occurrence *model; /* The first one found. Every other was matched with it. */
    struct occurrence *occurrences; /* Those that save cycles. */
    uint64_t area_milliadders;
    uint32_t hash;
    uint8_t input_count;
    bool is_counted;
};

/* Set the first three fields, and leave the rest zero. */
struct catalogue {
    struct arena *arena;
    const struct flow_program *program;
    const struct scalar_limits *limits;

    VECTOR(struct pattern *) patterns; /* In the order of their discovery. */
    struct pattern **buckets;
    size_t bucket_count;
    uint64_t subgraph_count;
    uint64_t wired_pattern_count; /* Patterns, not counting the forms that read constants. */
};

/*
 * Files a subgraph with its constants wired in and, if the ports allow, as inputs. False when
 * memory runs out.
 */
bool catalogue_add(struct catalogue *catalogue, uint32_t block, const uint32_t *nodes,
                   uint32_t node_count);

/* Orders each pattern's occurrences by their blocks, and then by where they end. */
void catalogue_sort(struct catalogue *catalogue);

/* Gives the shape, with its colours. */
void occurrence_describe(struct shape *shape, const struct flow_program *program,
                         const struct occurrence *occurrence);

#endif
