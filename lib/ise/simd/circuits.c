/*
 * Counts the elementary circuits through each vertex, after Johnson, "Finding all the elementary
 * circuits of a directed graph". Each circuit is found once, from its least vertex.
 */
#include "ise/simd/legalize.h"

#include <string.h>

struct path_step {
    uint32_t vertex;
    uint32_t next_successor;
    uint64_t circuits; /* Found since the path came here. */
};

struct search {
    const struct digraph *graph;
    uint64_t *counts;
    uint64_t budget;

    uint32_t start;
    struct path_step *path;
    uint32_t length;

    uint64_t *blocked;      /* On the path, or without a way to the start that avoids it. */
    struct digraph waiters; /* For a blocked vertex, those to unblock with it. */
    uint32_t *unblocking;   /* A stack. */
};

static void extend_path(struct search *search, uint32_t vertex)
{
    search->path[search->length++] = (struct path_step){vertex, search->start, 0};
    vertex_set_add(search->blocked, vertex);
    memset(digraph_row(&search->waiters, vertex), 0, search->graph->word_count * sizeof(uint64_t));
}

static void unblock(struct search *search, uint32_t vertex)
{
    uint32_t count = 0;
    search->unblocking[count++] = vertex;
    vertex_set_remove(search->blocked, vertex);

    while (count > 0) {
        const uint64_t *waiters = digraph_row(&search->waiters, search->unblocking[--count]);
        FOR_EACH_VERTEX (waiter, search->graph, waiters) {
            if (vertex_set_has(search->blocked, waiter)) {
                vertex_set_remove(search->blocked, waiter);
                search->unblocking[count++] = waiter;
            }
        }
    }
}

static void wait_for_successors(struct search *search, uint32_t vertex)
{
    const uint64_t *row = digraph_row(search->graph, vertex);
    for (uint32_t successor = digraph_next(search->graph, row, search->start);
         successor != NO_VERTEX; successor = digraph_next(search->graph, row, successor + 1)) {
        vertex_set_add(digraph_row(&search->waiters, successor), vertex);
    }
}

static void shorten_path(struct search *search)
{
    struct path_step last = search->path[--search->length];
    if (last.circuits == 0) {
        wait_for_successors(search, last.vertex);
        return;
    }

    unblock(search, last.vertex);
    search->counts[last.vertex] += last.circuits;
    if (search->length > 0) {
        search->path[search->length - 1].circuits += last.circuits;
    }
}

/* False if the budget ends first. */
static bool count_from(struct search *search, uint32_t start)
{
    const struct digraph *graph = search->graph;
    memset(search->blocked, 0, graph->word_count * sizeof *search->blocked);
    search->start = start;
    extend_path(search, start);

    while (search->length > 0) {
        struct path_step *last = &search->path[search->length - 1];
        uint32_t next = digraph_next(graph, digraph_row(graph, last->vertex), last->next_successor);
        if (next == NO_VERTEX) {
            shorten_path(search);
            continue;
        }
        if (search->budget == 0) {
            return false;
        }

        search->budget--;
        last->next_successor = next + 1;
        if (next == start) {
            last->circuits++;
        } else if (!vertex_set_has(search->blocked, next)) {
            extend_path(search, next);
        }
    }
    return true;
}

/* An unfinished count would blame the vertices that happen to come first. This one is fair. */
static void count_pairs(uint64_t *counts, const struct digraph *graph)
{
    for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
        counts[vertex] = 0;
        FOR_EACH_VERTEX (successor, graph, digraph_row(graph, vertex)) {
            counts[vertex] += vertex_set_has(digraph_row(graph, successor), vertex);
        }
    }
}

bool circuits_count(struct circuit_counts *counts, struct arena *arena, const struct digraph *graph,
                    uint64_t budget)
{
    struct search search = {
        .graph = graph,
        .counts = ARENA_NEW(arena, uint64_t, graph->vertex_count),
        .budget = budget,
        .path = ARENA_NEW(arena, struct path_step, graph->vertex_count),
        .blocked = ARENA_NEW(arena, uint64_t, graph->word_count),
        .unblocking = ARENA_NEW(arena, uint32_t, graph->vertex_count),
    };
    if (!search.counts || !search.path || !search.blocked || !search.unblocking ||
        !digraph_create(&search.waiters, arena, graph->vertex_count)) {
        return false;
    }

    *counts = (struct circuit_counts){.of_vertex = search.counts};
    for (uint32_t start = 0; start < graph->vertex_count && !counts->is_cut_short; start++) {
        counts->is_cut_short = !count_from(&search, start);
    }
    if (counts->is_cut_short) {
        count_pairs(counts->of_vertex, graph);
    }
    return true;
}
