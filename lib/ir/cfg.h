/*
 * The control-flow graph of a function's reachable blocks, with their dominators.
 *
 * It is a snapshot: it does not follow later changes to the function.
 */
#ifndef IR_CFG_H
#define IR_CFG_H

#include <llvm-c/Types.h>

#include "support/map.h"
#include "support/vector.h"

struct cfg_node {
    LLVMBasicBlockRef block;
    size_t order;                           /* In reverse postorder; the entry has 0. */
    struct cfg_node *dominator;             /* The immediate one; the entry has itself. */
    VECTOR(struct cfg_node *) predecessors; /* One for each edge. */
    size_t place;                           /* In a preorder of the dominator tree. */
    size_t dominated_count;                 /* It dominates so many places, from its own on. */
};

struct cfg {
    struct cfg_node **nodes; /* In reverse postorder. */
    size_t count;
    struct map by_block;
};

/* Describes a function that has a body, in `arena`. False when memory runs out. */
bool cfg_build(struct cfg *cfg, struct arena *arena, LLVMValueRef function);

/* NULL for a block that is unreachable, or newer than the snapshot. */
struct cfg_node *cfg_node_of(const struct cfg *cfg, LLVMBasicBlockRef block);

/* Whether every path from the entry to `node` passes `dominator`. A node dominates itself. */
bool cfg_dominates(const struct cfg_node *dominator, const struct cfg_node *node);

#endif
