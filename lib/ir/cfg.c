/* Dominators are found as in Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". */
#include "ir/cfg.h"

#include <llvm-c/Core.h>

struct visit {
    struct cfg_node *node;
    unsigned next_successor;
};

/* A depth-first search with its own stack, since generated code can be very deep. */
struct search {
    struct arena *arena;
    struct map nodes; /* Block -> struct cfg_node. */
    struct visit *stack;
    size_t depth;
};

/* The node of a block. A block seen for the first time goes on the stack. */
static struct cfg_node *reach(struct search *search, LLVMBasicBlockRef block)
{
    struct cfg_node *node = map_find(&search->nodes, pointer_key(block));
    if (node) {
        return node;
    }

    node = ARENA_NEW(search->arena, struct cfg_node, 1);
    if (!node || !map_put(search->arena, &search->nodes, pointer_key(block), node)) {
        return NULL;
    }
    node->block = block;
    search->stack[search->depth++] = (struct visit){.node = node};
    return node;
}

static bool find_nodes(struct cfg *cfg, struct arena *arena, LLVMValueRef function)
{
    size_t capacity = LLVMCountBasicBlocks(function);
    struct cfg_node **slots = ARENA_NEW(arena, struct cfg_node *, capacity);
    struct search search = {.arena = arena, .stack = ARENA_NEW(arena, struct visit, capacity)};
    if (!slots || !search.stack || !reach(&search, LLVMGetEntryBasicBlock(function))) {
        return false;
    }

    /* Filling the array from its end reverses the postorder. */
    *cfg = (struct cfg){.nodes = slots + capacity};
    while (search.depth > 0) {
        struct visit *visit = &search.stack[search.depth - 1];
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(visit->node->block);
        if (visit->next_successor == LLVMGetNumSuccessors(terminator)) {
            *--cfg->nodes = visit->node;
            cfg->count++;
            search.depth--;
            continue;
        }

        struct cfg_node *successor =
            reach(&search, LLVMGetSuccessor(terminator, visit->next_successor++));
        bool is_linked = successor && VECTOR_PUSH(arena, &successor->predecessors, visit->node);
        if (!is_linked) {
            return false;
        }
    }
    cfg->by_block = search.nodes;
    return true;
}

static struct cfg_node *common_dominator(struct cfg_node *left, struct cfg_node *right)
{
    while (left != right) {
        if (left->order > right->order) {
            left = left->dominator;
        } else {
            right = right->dominator;
        }
    }
    return left;
}

/* Sets a node's dominator from the predecessors that have one. True if that changed it. */
static bool refine_dominator(struct cfg_node *node)
{
    struct cfg_node *dominator = NULL;
    for (size_t index = 0; index < node->predecessors.count; index++) {
        struct cfg_node *predecessor = node->predecessors.items[index];
        if (predecessor->dominator) {
            dominator = dominator ? common_dominator(dominator, predecessor) : predecessor;
        }
    }

    bool changed = dominator != node->dominator;
    node->dominator = dominator;
    return changed;
}

/* A dominator comes earlier in the order, so one sweep sizes the subtrees and one places them. */
static void number_dominator_tree(const struct cfg *cfg)
{
    for (size_t order = cfg->count; order-- > 1;) {
        struct cfg_node *node = cfg->nodes[order];
        node->dominated_count++;
        node->place = node->dominator->dominated_count + 1;
        node->dominator->dominated_count += node->dominated_count;
    }
    cfg->nodes[0]->dominated_count++;
    for (size_t order = 1; order < cfg->count; order++) {
        cfg->nodes[order]->place += cfg->nodes[order]->dominator->place;
    }
}

bool cfg_build(struct cfg *cfg, struct arena *arena, LLVMValueRef function)
{
    if (!find_nodes(cfg, arena, function)) {
        return false;
    }
    for (size_t order = 0; order < cfg->count; order++) {
        cfg->nodes[order]->order = order;
    }

    cfg->nodes[0]->dominator = cfg->nodes[0];
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t order = 1; order < cfg->count; order++) {
            changed |= refine_dominator(cfg->nodes[order]);
        }
    }
    number_dominator_tree(cfg);
    return true;
}

struct cfg_node *cfg_node_of(const struct cfg *cfg, LLVMBasicBlockRef block)
{
    return map_find(&cfg->by_block, pointer_key(block));
}

bool cfg_dominates(const struct cfg_node *dominator, const struct cfg_node *node)
{
    return node->place - dominator->place < dominator->dominated_count;
}
