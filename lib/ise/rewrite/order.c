/* Kahn's topological sort over a block's units, with a heap of those that are ready. */
#include "ise/rewrite/order.h"

struct sorter {
    const struct flow_block *block;
    struct unit *units;
    uint32_t *unit_of;     /* For each node. */
    uint32_t *edges_ahead; /* For each unit: those that reach it from units not yet placed. */
    struct node_set ready; /* A binary heap, with the least on top. */
};

static void heap_push(struct node_set *heap, uint32_t item)
{
    uint32_t hole = heap->count++;
    while (hole > 0 && heap->items[(hole - 1) / 2] > item) {
        heap->items[hole] = heap->items[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    heap->items[hole] = item;
}

static uint32_t heap_pop(struct node_set *heap)
{
    uint32_t least = heap->items[0];
    uint32_t item = heap->items[--heap->count];
    uint32_t hole = 0;
    for (uint32_t child = 1; child < heap->count; child = 2 * hole + 1) {
        child += child + 1 < heap->count && heap->items[child + 1] < heap->items[child];
        if (heap->items[child] > item) {
            break;
        }
        heap->items[hole] = heap->items[child];
        hole = child;
    }
    heap->items[hole] = item;
    return least;
}

static uint32_t member_count(const struct unit *unit)
{
    return unit->lane_count ? unit->lane_count * unit->lanes[0]->instruction->step_count : 1;
}

static uint32_t member(const struct unit *unit, uint32_t index)
{
    return unit->lanes[index % unit->lane_count]->nodes[index / unit->lane_count];
}

static void merge(struct sorter *sorter, struct unit unit)
{
    uint32_t last = 0;
    for (uint32_t index = 0; index < member_count(&unit); index++) {
        last = (uint32_t)max_u64(last, member(&unit, index));
    }
    for (uint32_t index = 0; index < member_count(&unit); index++) {
        sorter->unit_of[member(&unit, index)] = last;
    }
    sorter->units[last] = unit;
}

/* `lanes` has room for a pointer to each instance. */
static void form_units(struct sorter *sorter, const struct block_instances *instances,
                       const struct block_groups *groups, const struct instance **lanes)
{
    for (uint32_t node = 0; node < sorter->block->node_count; node++) {
        sorter->unit_of[node] = node;
    }
    for (uint32_t index = 0; index < instances->count; index++) {
        lanes[index] = &instances->items[index];
        merge(sorter, (struct unit){&lanes[index], 1});
    }
    for (uint32_t index = 0; index < groups->count; index++) {
        merge(sorter, (struct unit){groups->items[index].lanes, groups->items[index].lane_count});
    }
}

static void count_edges(struct sorter *sorter, uint32_t source, const struct node_set *targets)
{
    for (uint32_t index = 0; index < targets->count; index++) {
        uint32_t target = sorter->unit_of[targets->items[index]];
        sorter->edges_ahead[target] += target != source;
    }
}

static void release_edges(struct sorter *sorter, uint32_t source, const struct node_set *targets)
{
    for (uint32_t index = 0; index < targets->count; index++) {
        uint32_t target = sorter->unit_of[targets->items[index]];
        if (target != source && --sorter->edges_ahead[target] == 0) {
            heap_push(&sorter->ready, target);
        }
    }
}

/* Returns the number of nodes that it has placed. */
static uint32_t place(struct sorter *sorter, uint32_t position)
{
    const struct unit *unit = &sorter->units[position];
    for (uint32_t index = 0; index < member_count(unit); index++) {
        const struct flow_node *node =
            &sorter->block->nodes[unit->lane_count ? member(unit, index) : position];
        release_edges(sorter, position, &node->users);
        release_edges(sorter, position, &node->precedes);
    }
    return member_count(unit);
}

static void sort(struct sorter *sorter, struct block_order *order)
{
    const struct flow_block *block = sorter->block;
    for (uint32_t node = 0; node < block->node_count; node++) {
        count_edges(sorter, sorter->unit_of[node], &block->nodes[node].users);
        count_edges(sorter, sorter->unit_of[node], &block->nodes[node].precedes);
    }
    for (uint32_t node = 0; node < block->node_count; node++) {
        if (sorter->unit_of[node] == node && sorter->edges_ahead[node] == 0) {
            heap_push(&sorter->ready, node);
        }
    }

    uint32_t placed = 0;
    while (sorter->ready.count > 0) {
        uint32_t position = heap_pop(&sorter->ready);
        order->sequence.items[order->sequence.count++] = position;
        placed += place(sorter, position);
    }
    order->has_cycle = placed < block->node_count;
}

bool order_block(struct block_order *order, struct arena *arena, const struct flow_block *block,
                 const struct block_instances *instances, const struct block_groups *groups)
{
    *order = (struct block_order){
        .units = ARENA_NEW(arena, struct unit, block->node_count),
        .sequence.items = ARENA_NEW(arena, uint32_t, block->node_count),
    };
    struct sorter sorter = {
        .block = block,
        .units = order->units,
        .unit_of = ARENA_NEW(arena, uint32_t, block->node_count),
        .edges_ahead = ARENA_NEW(arena, uint32_t, block->node_count),
        .ready.items = ARENA_NEW(arena, uint32_t, block->node_count),
    };
    const struct instance **lanes = ARENA_NEW(arena, const struct instance *, instances->count);
    if (arena->exhausted) {
        return false;
    }

    form_units(&sorter, instances, groups, lanes);
    sort(&sorter, order);
    return true;
}
