#include "ir/flow_graph.h"

struct flow_block *flow_block_of(const struct frequencies *frequencies, LLVMBasicBlockRef block)
{
    const struct cfg_node *node = cfg_node_of(&frequencies->cfg, block);
    return node ? &frequencies->graph->blocks[node->order] : NULL;
}

static bool link_successors(const struct frequencies *frequencies, struct arena *arena,
                            struct flow_block *block)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->node->block);
    block->successor_count = LLVMGetNumSuccessors(terminator);
    block->successors = ARENA_NEW(arena, struct flow_block *, block->successor_count + 1);
    block->probabilities = ARENA_NEW(arena, double, block->successor_count + 1);
    if (!block->successors || !block->probabilities) {
        return false;
    }
    for (unsigned edge = 0; edge < block->successor_count; edge++) {
        block->successors[edge] = flow_block_of(frequencies, LLVMGetSuccessor(terminator, edge));
    }
    return true;
}

bool flow_graph_build(struct frequencies *frequencies, struct arena *arena,
                      const struct ir_module *ir, LLVMValueRef function)
{
    struct flow_graph *graph = frequencies->graph = ARENA_NEW(arena, struct flow_graph, 1);
    if (!graph || !cfg_build(&frequencies->cfg, arena, function)) {
        return false;
    }
    graph->ir = ir;
    graph->count = frequencies->cfg.count;
    graph->blocks = ARENA_NEW(arena, struct flow_block, graph->count);
    graph->nested = ARENA_NEW(arena, struct flow_block *, graph->count);

    bool succeeded = graph->blocks && graph->nested;
    for (size_t order = 0; succeeded && order < graph->count; order++) {
        struct flow_block *block = &graph->blocks[order];
        *block = (struct flow_block){
            .node = frequencies->cfg.nodes[order], .root = block, .span = 1, .trips = 1};
        succeeded = link_successors(frequencies, arena, block);
    }
    return succeeded;
}

static struct flow_block *root_of(struct flow_block *block)
{
    while (block->root != block) {
        block->root = block->root->root;
        block = block->root;
    }
    return block;
}

/* Gives the loop of `header` a block, or a whole inner loop by its header. */
static void adopt(struct flow_block *header, struct flow_block *member)
{
    if (member->header) {
        member->outer = header;
        header->levels = max_u64(header->levels, member->levels + 1);
    } else {
        member->header = header;
    }
    member->root = header;
    header->span += member->span;
}

/* Walks backwards from the edges that return to `header`, if there are any. */
static void find_loop(const struct flow_graph *graph, struct flow_block *header)
{
    struct flow_block **stack = graph->nested; /* It is not yet in use. */
    size_t depth = 0;
    for (stack[depth++] = header; depth > 0;) {
        const struct cfg_node *node = stack[--depth]->node;
        for (size_t index = 0; index < node->predecessors.count; index++) {
            struct flow_block *source =
                root_of(&graph->blocks[node->predecessors.items[index]->order]);
            if (source >= header) {
                header->header = header;
            }
            if (source > header) {
                adopt(header, source);
                stack[depth++] = source;
            }
        }
    }
}

static void nest_blocks(const struct flow_graph *graph)
{
    struct flow_block **outside = graph->nested;
    for (struct flow_block *block = graph->blocks; block < graph->blocks + graph->count; block++) {
        struct flow_block *around = block->header == block ? block->outer : block->header;
        struct flow_block ***next = around ? &around->vacancy : &outside;
        block->place = *next;
        block->vacancy = block->place + 1;
        *block->place = block;
        *next += block->span;
    }
}

void flow_graph_find_loops(const struct flow_graph *graph)
{
    for (size_t order = graph->count; order-- > 0;) {
        find_loop(graph, &graph->blocks[order]);
    }
    nest_blocks(graph);
}

static bool is_in_loop(const struct flow_block *block, const struct flow_block *header)
{
    const struct flow_block *around = block->header;
    while (around && around > header) {
        around = around->outer;
    }
    return around == header;
}

bool flow_leaves_loop(const struct flow_block *block, unsigned edge)
{
    return block->header && !is_in_loop(block->successors[edge], block->header);
}
