/* Completes a block's data flow with its forward edges. */
#include "ise/graph.h"

/* Sources arrive in ascending order, so a repeat is always the last item. */
static void append_once(struct node_set *set, uint32_t node)
{
    if (set->count == 0 || set->items[set->count - 1] != node) {
        set->items[set->count++] = node;
    }
}

/* Turns a set that only holds its largest size into an empty one with that much room. */
static bool make_room(struct node_set *set, struct arena *arena)
{
    uint32_t capacity = set->count;
    *set = (struct node_set){.items = capacity ? ARENA_NEW(arena, uint32_t, capacity) : NULL};
    return capacity == 0 || set->items;
}

static void count_edges(struct flow_node *nodes, const struct flow_node *node)
{
    for (uint32_t index = 0; index < node->operands.count; index++) {
        nodes[node->operands.items[index]].users.count++;
    }
    for (uint32_t index = 0; index < node->follows.count; index++) {
        nodes[node->follows.items[index]].precedes.count++;
    }
}

static void add_edges(struct flow_node *nodes, uint32_t position)
{
    const struct flow_node *node = &nodes[position];
    for (uint32_t index = 0; index < node->operands.count; index++) {
        append_once(&nodes[node->operands.items[index]].users, position);
    }
    for (uint32_t index = 0; index < node->follows.count; index++) {
        append_once(&nodes[node->follows.items[index]].precedes, position);
    }
}

bool graph_link(struct flow_block *block, struct arena *arena)
{
    for (uint32_t position = 0; position < block->node_count; position++) {
        block->nodes[position].users.count = 0;
        block->nodes[position].precedes.count = 0;
        count_edges(block->nodes, &block->nodes[position]);
    }

    for (uint32_t position = 0; position < block->node_count; position++) {
        struct flow_node *node = &block->nodes[position];
        if (!make_room(&node->users, arena) || !make_room(&node->precedes, arena)) {
            return false;
        }
        add_edges(block->nodes, position);
    }
    return true;
}

uint64_t graph_software_cycles(const struct flow_block *block)
{
    uint64_t cycles = 0;
    for (uint32_t position = 0; position < block->node_count; position++) {
        cycles += block->nodes[position].software_cycles;
    }
    return cycles;
}
