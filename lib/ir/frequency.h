/*
 * How often each block of a function runs.
 *
 * All that it knows comes from the IR. A profile (caif/profile.h, or clang's own) leaves branch
 * weights, entry counts and a summary there. Without one there are the weights of
 * __builtin_expect, calls that are cold or do not return, and the shape of the loops. So the facts
 * follow a block that is copied with its terminator's metadata.
 *
 * The result is a snapshot. A block that it does not know, because it is unreachable or new, has
 * frequency zero and ordinary heat.
 */
#ifndef IR_FREQUENCY_H
#define IR_FREQUENCY_H

#include "ir/cfg.h"
#include "ir/module.h"
#include "support/map.h"

enum heat {
    HEAT_COLD,     /* Measured to hardly run, or reached only against a hint. */
    HEAT_ORDINARY, /* Without a profile, every block that is not cold. */
    HEAT_HOT,      /* Measured to be among the blocks that make up 99% of the run. */
};

struct frequencies {
    bool is_measured;   /* The function has a profile; if not, every figure is a guess. */
    double entry_count; /* Of the profile. Times a frequency, it gives the block's count. */
    struct cfg cfg;
    struct flow_graph *graph;
};

/* Describes a function that has a body, in `arena`. False when memory runs out. */
bool frequencies_find(struct frequencies *frequencies, struct arena *arena,
                      const struct ir_module *ir, LLVMValueRef function);

/* Runs of the block for each call of its function. */
double frequency_of(const struct frequencies *frequencies, LLVMBasicBlockRef block);

/* The chance that the block's terminator takes its successor number `edge`. */
double frequency_probability(const struct frequencies *frequencies, LLVMBasicBlockRef block,
                             unsigned edge);

/*
 * Runs of a loop's header each time that the loop is entered; 1 for any other block. The guess for
 * a loop with one exit and no weights is 32, even where its trip count is a constant.
 */
double frequency_trips(const struct frequencies *frequencies, LLVMBasicBlockRef header);

/* For a loop, ask about its header. */
enum heat frequency_heat(const struct frequencies *frequencies, LLVMBasicBlockRef block);

/* What the graph shows of an edge. */
struct edge_shape {
    bool is_unlikely; /* It is sure to come to a cold call, an exception or a dead end. */
    bool leaves_loop; /* The innermost one around its source. */
    bool enters_loop;
    bool goes_back;
};

/* This and the following are for a pass with better guesses. The edge must be in the snapshot. */
struct edge_shape frequency_edge_shape(const struct frequencies *frequencies,
                                       const struct cfg_node *source, unsigned edge);

/* Turns a weight for each successor into its probability, and keeps the array as the block's. */
void frequency_set_weights(struct frequencies *frequencies, const struct cfg_node *source,
                           double *weights);

/* Makes frequencies and trips follow the new probabilities. Heat stays as it was. */
void frequencies_update(struct frequencies *frequencies);

#endif
