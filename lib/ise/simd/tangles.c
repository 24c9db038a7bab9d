/* Finds a graph's strongly connected components, its tangles, by Tarjan's algorithm. */
#include "ise/simd/digraph.h"

/* Above every number of a visit, so that a finished component lowers no other's. */
#define FINISHED UINT32_MAX

struct visit {
    uint32_t number; /* From one, in the order of the search. */
    uint32_t lowest; /* The least number that it is known to reach. */
    uint32_t parent;
    uint32_t next_successor;
};

struct search {
    struct digraph *graph;
    struct visit *visits;
    uint32_t visit_count;
    uint32_t *open; /* The visited vertices whose component is not finished. */
    uint32_t open_count;
    uint64_t *members; /* Empty between components. */
};

static void enter(struct search *search, uint32_t vertex, uint32_t parent)
{
    uint32_t number = ++search->visit_count;
    search->visits[vertex] = (struct visit){.number = number, .lowest = number, .parent = parent};
    search->open[search->open_count++] = vertex;
}

/* Closes the component that was entered at `root`, and deletes the edges that leave it. */
static void finish_component(struct search *search, uint32_t root)
{
    uint32_t end = search->open_count;
    do {
        vertex_set_add(search->members, search->open[--search->open_count]);
    } while (search->open[search->open_count] != root);

    for (uint32_t index = search->open_count; index < end; index++) {
        uint64_t *row = digraph_row(search->graph, search->open[index]);
        for (uint32_t word = 0; word < search->graph->word_count; word++) {
            row[word] &= search->members[word];
        }
    }
    for (uint32_t index = search->open_count; index < end; index++) {
        vertex_set_remove(search->members, search->open[index]);
        search->visits[search->open[index]].lowest = FINISHED;
    }
}

/* Follows one edge of `vertex`, or leaves it. Returns the vertex to go on with. */
static uint32_t advance(struct search *search, uint32_t vertex)
{
    struct visit *visit = &search->visits[vertex];
    const uint64_t *row = digraph_row(search->graph, vertex);
    uint32_t successor = digraph_next(search->graph, row, visit->next_successor);
    if (successor == NO_VERTEX) {
        if (visit->lowest == visit->number) {
            finish_component(search, vertex);
        }
        return visit->parent;
    }

    /* The edge to a new vertex is seen again on the way back. */
    if (search->visits[successor].number == 0) {
        enter(search, successor, vertex);
        return successor;
    }
    visit->lowest = (uint32_t)min_u64(visit->lowest, search->visits[successor].lowest);
    visit->next_successor = successor + 1;
    return vertex;
}

bool digraph_keep_tangles(struct digraph *graph, struct arena *arena)
{
    struct search search = {
        .graph = graph,
        .visits = ARENA_NEW(arena, struct visit, graph->vertex_count),
        .open = ARENA_NEW(arena, uint32_t, graph->vertex_count),
        .members = ARENA_NEW(arena, uint64_t, graph->word_count),
    };
    if (!search.visits || !search.open || !search.members) {
        return false;
    }

    for (uint32_t root = 0; root < graph->vertex_count; root++) {
        if (search.visits[root].number == 0) {
            enter(&search, root, NO_VERTEX);
            for (uint32_t vertex = root; vertex != NO_VERTEX;) {
                vertex = advance(&search, vertex);
            }
        }
    }
    return true;
}
