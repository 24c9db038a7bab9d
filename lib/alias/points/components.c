/* Tarjan's algorithm, with its depth-first search on a stack of its own. */
#include "alias/points/components.h"

#define FINISHED UINT32_MAX

struct vertex {
    uint32_t next_arc; /* One more than the index of an arc not yet followed; or zero. */
    uint32_t number;   /* From one, in order of discovery; FINISHED once it has a component. */
    uint32_t lowest;   /* The lowest number of an unfinished vertex that it is known to reach. */
};

struct search {
    const struct graph *graph;
    struct components *components;
    struct vertex *vertices;
    uint32_t *later_arcs; /* For each arc, the next from the same vertex, as in `next_arc`. */
    uint32_t *path;
    uint32_t *unfinished;
    uint32_t path_count;
    uint32_t unfinished_count;
    uint32_t discovered_count;
    uint32_t finished_count;
};

static void discover(struct search *search, uint32_t vertex)
{
    search->vertices[vertex].number = ++search->discovered_count;
    search->vertices[vertex].lowest = search->discovered_count;
    search->path[search->path_count++] = vertex;
    search->unfinished[search->unfinished_count++] = vertex;
}

static void finish_component(struct search *search, uint32_t leader)
{
    while (search->vertices[leader].number != FINISHED) {
        uint32_t member = search->unfinished[--search->unfinished_count];
        search->vertices[member].number = FINISHED;
        search->vertices[member].lowest = FINISHED;
        search->components->leaders[member] = leader;
        search->components->order[search->finished_count++] = member;
    }
}

static void take_step(struct search *search)
{
    uint32_t current = search->path[search->path_count - 1];
    struct vertex *vertex = &search->vertices[current];
    if (vertex->next_arc == 0) {
        search->path_count--;
        if (vertex->lowest == vertex->number) {
            finish_component(search, current);
        }
        return;
    }

    /* An arc to a new vertex is seen again when the search comes back from there. */
    uint32_t successor = search->graph->arcs.items[vertex->next_arc - 1].to;
    if (search->vertices[successor].number == 0) {
        discover(search, successor);
        return;
    }
    vertex->lowest = min_u64(vertex->lowest, search->vertices[successor].lowest);
    vertex->next_arc = search->later_arcs[vertex->next_arc - 1];
}

bool components_find(struct components *components, struct arena *arena, const struct graph *graph)
{
    components->order = ARENA_NEW(arena, uint32_t, graph->vertex_count);
    components->leaders = ARENA_NEW(arena, uint32_t, graph->vertex_count);
    struct search search = {
        .graph = graph,
        .components = components,
        .vertices = ARENA_NEW(arena, struct vertex, graph->vertex_count),
        .later_arcs = ARENA_NEW(arena, uint32_t, graph->arcs.count),
        .path = ARENA_NEW(arena, uint32_t, graph->vertex_count),
        .unfinished = ARENA_NEW(arena, uint32_t, graph->vertex_count),
    };
    if (arena->exhausted) {
        return false;
    }

    for (uint32_t arc = 0; arc < graph->arcs.count; arc++) {
        struct vertex *from = &search.vertices[graph->arcs.items[arc].from];
        search.later_arcs[arc] = from->next_arc;
        from->next_arc = arc + 1;
    }
    for (uint32_t root = 0; root < graph->vertex_count; root++) {
        if (search.vertices[root].number == 0) {
            discover(&search, root);
        }
        while (search.path_count > 0) {
            take_step(&search);
        }
    }
    return true;
}
