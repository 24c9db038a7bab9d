/* Contracts a block's instances, and builds the paper's two dependence graphs from the result. */
#include "ise/simd/dependences.h"

#include <string.h>

/* A topological sort of the units, which appends the edges of each as it is passed. */
struct sort {
    struct dependences *dependences;
    struct arena *arena;
    uint32_t *waiting_edges; /* For each unit. */
    uint32_t *ready;
    uint32_t ready_count;
};

static void assign_units(struct dependences *dependences)
{
    for (uint32_t node = 0; node < dependences->block->node_count; node++) {
        dependences->unit_of[node] = dependences->instance_count + node;
    }
    for (uint32_t unit = 0; unit < dependences->instance_count; unit++) {
        const struct instance *instance = &dependences->instances[unit];
        for (uint32_t step = 0; step < instance->instruction->step_count; step++) {
            dependences->unit_of[instance->nodes[step]] = unit;
        }
    }
}

/* Only counts the readers of a node that has no room for them yet. */
static void note_readers(struct dependences *dependences)
{
    for (uint32_t unit = 0; unit < dependences->instance_count; unit++) {
        const struct instance *instance = &dependences->instances[unit];
        for (uint32_t input = 0; input < instance->instruction->input_count; input++) {
            struct node_set *readers = &dependences->readers[instance->inputs[input]];
            if (readers->items) {
                readers->items[readers->count] = unit;
            }
            readers->count++;
        }
    }
}

static bool find_readers(struct dependences *dependences, struct arena *arena)
{
    note_readers(dependences);
    for (uint32_t node = 0; node < dependences->block->node_count; node++) {
        struct node_set *readers = &dependences->readers[node];
        *readers = (struct node_set){.items = ARENA_NEW(arena, uint32_t, readers->count)};
        if (!readers->items) {
            return false;
        }
    }
    note_readers(dependences);
    return true;
}

static void count_edges(struct sort *sort, uint32_t node, struct node_set successors)
{
    const uint32_t *unit_of = sort->dependences->unit_of;
    for (uint32_t index = 0; index < successors.count; index++) {
        uint32_t to = unit_of[successors.items[index]];
        sort->waiting_edges[to] += to != unit_of[node];
    }
}

static bool pass_edges(struct sort *sort, uint32_t from, struct node_set successors)
{
    for (uint32_t index = 0; index < successors.count; index++) {
        uint32_t to = sort->dependences->unit_of[successors.items[index]];
        if (to == from) {
            continue;
        }
        struct unit_edge edge = {from, to};
        bool is_added = VECTOR_PUSH(sort->arena, &sort->dependences->edges, edge);
        if (!is_added) {
            return false;
        }
        if (--sort->waiting_edges[to] == 0) {
            sort->ready[sort->ready_count++] = to;
        }
    }
    return true;
}

static bool pass_node(struct sort *sort, uint32_t unit, uint32_t position)
{
    const struct flow_node *node = &sort->dependences->block->nodes[position];
    return pass_edges(sort, unit, node->users) && pass_edges(sort, unit, node->precedes);
}

static bool pass_unit(struct sort *sort, uint32_t unit)
{
    const struct dependences *dependences = sort->dependences;
    if (unit >= dependences->instance_count) {
        uint32_t node = unit - dependences->instance_count;
        return dependences->unit_of[node] != unit || pass_node(sort, unit, node);
    }

    const struct instance *instance = &dependences->instances[unit];
    for (uint32_t step = 0; step < instance->instruction->step_count; step++) {
        if (!pass_node(sort, unit, instance->nodes[step])) {
            return false;
        }
    }
    return true;
}

static bool find_edges(struct dependences *dependences, struct arena *arena)
{
    struct sort sort = {
        .dependences = dependences,
        .arena = arena,
        .waiting_edges = ARENA_NEW(arena, uint32_t, dependences->unit_count),
        .ready = ARENA_NEW(arena, uint32_t, dependences->unit_count),
    };
    if (!sort.waiting_edges || !sort.ready) {
        return false;
    }

    for (uint32_t node = 0; node < dependences->block->node_count; node++) {
        count_edges(&sort, node, dependences->block->nodes[node].users);
        count_edges(&sort, node, dependences->block->nodes[node].precedes);
    }
    for (uint32_t unit = 0; unit < dependences->unit_count; unit++) {
        if (sort.waiting_edges[unit] == 0) {
            sort.ready[sort.ready_count++] = unit;
        }
    }
    while (sort.ready_count > 0) {
        if (!pass_unit(&sort, sort.ready[--sort.ready_count])) {
            return false;
        }
    }
    return true;
}

bool dependences_find(struct dependences *dependences, struct arena *arena,
                      const struct flow_block *block, const struct block_instances *instances)
{
    uint32_t unit_count = instances->count + block->node_count;
    *dependences = (struct dependences){
        .block = block,
        .instances = instances->items,
        .instance_count = instances->count,
        .unit_count = unit_count,
        .unit_of = ARENA_NEW(arena, uint32_t, block->node_count),
        .readers = ARENA_NEW(arena, struct node_set, block->node_count),
        .reached = ARENA_NEW(arena, uint64_t, unit_count),
    };
    if (!dependences->unit_of || !dependences->readers || !dependences->reached) {
        return false;
    }

    assign_units(dependences);
    return find_readers(dependences, arena) && find_edges(dependences, arena);
}

/* Finds which of the vertices in one word of a set each unit leads to. */
static void spread_word(const struct dependences *dependences, const uint32_t *vertex_of,
                        uint32_t word)
{
    uint64_t *reached = dependences->reached;
    memset(reached, 0, dependences->unit_count * sizeof *reached);

    for (size_t index = dependences->edges.count; index-- > 0;) {
        struct unit_edge edge = dependences->edges.items[index];
        reached[edge.from] |= reached[edge.to];
        if (edge.to < dependences->instance_count && vertex_of[edge.to] / SET_WORD_BITS == word) {
            vertex_set_add(&reached[edge.from], vertex_of[edge.to] % SET_WORD_BITS);
        }
    }
}

void dependences_connect(const struct dependences *dependences, const uint32_t *vertex_of,
                         struct digraph *graph)
{
    for (uint32_t word = 0; word < graph->word_count; word++) {
        spread_word(dependences, vertex_of, word);
        for (uint32_t unit = 0; unit < dependences->instance_count; unit++) {
            if (vertex_of[unit] != NO_VERTEX) {
                digraph_row(graph, vertex_of[unit])[word] |= dependences->reached[unit];
            }
        }
    }
}
