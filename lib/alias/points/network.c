#include "alias/points/network.h"

#include "alias/points/components.h"

enum {
    GROWTHS_BEFORE_WIDENING = 2,
    STEPS_PER_SEARCH_STEP = 16,
};

node_id network_add_node(struct network *network)
{
    node_id id = network->nodes.count;
    struct node node = {.leader = id, .targets = SET_EMPTY, .seen = SET_EMPTY};
    return VECTOR_PUSH(network->arena, &network->nodes, node) ? id : NODE_WORLD;
}

bool network_initialize(struct network *network, uint32_t node_count)
{
    network->nodes.capacity = node_count + node_count / 2;
    network->nodes.items = ARENA_NEW(network->arena, struct node, network->nodes.capacity);
    if (!network->nodes.items) {
        return false;
    }

    while (network->nodes.count < node_count) {
        network_add_node(network);
    }
    network->nodes.items[NODE_WORLD].targets = SET_WORLD;
    return true;
}

struct node *network_node(struct network *network, node_id id)
{
    struct node *nodes = network->nodes.items;
    while (nodes[id].leader != id) {
        nodes[id].leader = nodes[nodes[id].leader].leader;
        id = nodes[id].leader;
    }
    return &nodes[id];
}

static void enqueue(struct network *network, struct node *node)
{
    if (node->is_waiting) {
        return;
    }
    node->is_waiting = true;
    node->next_waiting = NODE_WORLD;
    if (network->first_waiting == NODE_WORLD) {
        network->first_waiting = node->leader;
    } else {
        network->nodes.items[network->last_waiting].next_waiting = node->leader;
    }
    network->last_waiting = node->leader;
}

void network_escape(struct network *network, uint32_t object)
{
    if (!network->has_escaped[object]) {
        network->has_escaped[object] = true;
        (void)VECTOR_PUSH(network->arena, &network->escapes, object);
    }
}

static void escape_all(struct network *network, set_id targets)
{
    const struct set *set = sets_get(network->sets, targets);
    budget_spend(network->sets->budget, set->count);
    for (uint32_t index = 0; index < set->count; index++) {
        network_escape(network, set->targets[index].object);
    }
}

static void flow(struct network *network, struct node *node, set_id targets,
                 const struct span *shift)
{
    struct addition addition = {targets, shift ? *shift : (struct span){0},
                                node->growth_count >= GROWTHS_BEFORE_WIDENING,
                                network->has_escaped};
    bool has_grown;
    set_id merged = sets_merge(network->sets, node->targets, addition, &has_grown);
    budget_spend(network->sets->budget, 1);

    /* Targets that are too many to list escape, and then the world stands for them all. */
    if (merged == SET_ANYTHING) {
        escape_all(network, node->targets);
        escape_all(network, targets);
        merged = SET_WORLD;
    }

    if (merged != node->targets) {
        /* Growth that never left the node is no sign of a pointer that walks. */
        node->growth_count += has_grown && !node->is_waiting && !addition.widens;
        node->targets = merged;
        enqueue(network, node);
    }
}

void network_include(struct network *network, node_id to, set_id targets)
{
    if (to == NODE_WORLD) {
        escape_all(network, targets);
    } else {
        flow(network, network_node(network, to), targets, NULL);
    }
}

void network_connect(struct network *network, node_id from, node_id to, const struct span *shift)
{
    if (from == NODE_WORLD) {
        network_include(network, to, SET_WORLD);
        return;
    }

    struct node *source = network_node(network, from);
    if (to == NODE_WORLD) {
        if (!source->leaks) {
            source->leaks = true;
            escape_all(network, source->targets);
        }
        return;
    }

    struct edge *edge = ARENA_NEW(network->arena, struct edge, 1);
    if (edge) {
        *edge = (struct edge){source->edges, shift, to};
        source->edges = edge;
        network->edge_count++;
        budget_keep(network->sets->budget, sizeof *edge);
    }
    if (!source->is_waiting) {
        flow(network, network_node(network, to), source->targets, shift);
    }
}

void network_watch(struct network *network, const struct constraint *constraint)
{
    struct node *node = network_node(network, constraint->subject);
    struct watcher *watcher = ARENA_NEW(network->arena, struct watcher, 1);
    if (watcher) {
        *watcher = (struct watcher){node->watchers, constraint};
        node->watchers = watcher;
    }
}

static void merge(struct network *network, struct node *leader, struct node *member)
{
    struct edge **last_edge = &member->edges;
    while (*last_edge) {
        last_edge = &(*last_edge)->next;
    }
    *last_edge = leader->edges;
    leader->edges = member->edges;
    member->edges = NULL;

    struct watcher **last_watcher = &member->watchers;
    while (*last_watcher) {
        last_watcher = &(*last_watcher)->next;
    }
    *last_watcher = leader->watchers;
    leader->watchers = member->watchers;

    member->leader = leader->leader;
    leader->leaks |= member->leaks;
    leader->seen = SET_EMPTY;
    leader->is_waiting = true;
    flow(network, leader, member->targets, NULL);
}

/* Drops the plain edges that merging has turned into loops, and lists the other plain ones. */
static void list_copies(struct network *network, struct arena *scratch, struct graph *graph)
{
    for (node_id from = 0; from < network->nodes.count; from++) {
        for (struct edge **link = &network->nodes.items[from].edges; *link;) {
            struct edge *edge = *link;
            edge->to = network_node(network, edge->to)->leader;
            if (!edge->shift && edge->to == from) {
                *link = edge->next;
                continue;
            }
            if (!edge->shift) {
                (void)VECTOR_PUSH(scratch, &graph->arcs, (struct arc){from, edge->to});
            }
            link = &edge->next;
        }
    }
}

/* Lines the waiting nodes up again, each before those that it flows into. */
static void reorder(struct network *network, const struct components *components)
{
    network->first_waiting = NODE_WORLD;
    for (size_t position = network->nodes.count; position-- > 0;) {
        node_id id = components->order[position];
        struct node *node = &network->nodes.items[id];
        if (node->leader == id && node->is_waiting) {
            node->is_waiting = false;
            enqueue(network, node);
        }
    }
}

static void collapse_cycles(struct network *network)
{
    struct arena scratch = {0};
    struct graph graph = {.vertex_count = network->nodes.count};
    struct components components;
    list_copies(network, &scratch, &graph);

    if (components_find(&components, &scratch, &graph)) {
        struct node *nodes = network->nodes.items;
        for (node_id id = 0; id < graph.vertex_count; id++) {
            if (components.leaders[id] != id) {
                merge(network, &nodes[components.leaders[id]], &nodes[id]);
            }
        }
        reorder(network, &components);
    }
    network->arena->exhausted |= scratch.exhausted;
    arena_release(&scratch);

    uint64_t search_steps = network->nodes.count + network->edge_count;
    budget_spend(network->sets->budget, search_steps);
    network->next_search_step =
        network->sets->budget->spent_steps + STEPS_PER_SEARCH_STEP * search_steps;
}

node_id network_advance(struct network *network)
{
    if (network->sets->budget->spent_steps >= network->next_search_step) {
        collapse_cycles(network);
    }

    node_id id = network->first_waiting;
    if (id == NODE_WORLD) {
        return id;
    }
    struct node *node = &network->nodes.items[id];
    network->first_waiting = node->next_waiting;
    node->is_waiting = false;

    if (node->leaks) {
        escape_all(network, node->targets);
    }
    for (const struct edge *edge = node->edges; edge; edge = edge->next) {
        flow(network, network_node(network, edge->to), node->targets, edge->shift);
    }
    return id;
}
