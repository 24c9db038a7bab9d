/*
 * The blocks and loops that frequency.c lets its unit flow through.
 *
 * Any edge against the reverse postorder closes a loop here, so irreducible cycles get figures too,
 * though rough ones.
 */
#ifndef IR_FLOW_GRAPH_H
#define IR_FLOW_GRAPH_H

#include "ir/frequency.h"

struct flow_block {
    const struct cfg_node *node;
    struct flow_block **successors;
    double *probabilities;
    unsigned successor_count;

    struct flow_block *header;   /* Of the innermost loop around it; a header has itself. */
    struct flow_block *outer;    /* For a header, that of the next loop out. */
    struct flow_block *root;     /* While loops are found: leads to the outermost header so far. */
    size_t span;                 /* The blocks of a header's loop; 1 for any other block. */
    struct flow_block **place;   /* In the nested order. */
    struct flow_block **vacancy; /* For a header, the place of its next member. */
    unsigned levels;             /* For a header, how deep the loops inside it go. */

    bool is_unlikely; /* It is sure to come to a cold call, an exception or a dead end. */
    double inflow;
    double frequency;
    double trips;
    enum heat heat;
};

struct flow_graph {
    const struct ir_module *ir;
    struct flow_block *blocks;  /* In reverse postorder. */
    struct flow_block **nested; /* Likewise, but with the blocks of each loop together. */
    size_t count;
};

/* Fills in `cfg` and `graph`. False when memory runs out. */
bool flow_graph_build(struct frequencies *frequencies, struct arena *arena,
                      const struct ir_module *ir, LLVMValueRef function);

void flow_graph_find_loops(const struct flow_graph *graph);

/* NULL for a block that is unreachable or new. */
struct flow_block *flow_block_of(const struct frequencies *frequencies, LLVMBasicBlockRef block);

bool flow_leaves_loop(const struct flow_block *block, unsigned edge);

#endif
