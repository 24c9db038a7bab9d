/*
 * Forms candidates by the paper's priorities: topological order, and then degree.
 *
 * One sort, by falling number of descendants, serves for both. A vertex has more descendants than
 * any of them has, so the first one that depends on no chosen lane is a source of what is left of
 * the graph. Only sources are ever taken out, so its descendants are still exactly its neighbours.
 */
#include "ise/simd/candidates.h"

#include <string.h>

static int64_t count_descendants(const struct digraph *graph, uint32_t vertex)
{
    int64_t count = 0;
    for (uint32_t word = 0; word < graph->word_count; word++) {
        count += __builtin_popcountll(digraph_row(graph, vertex)[word]);
    }
    return count;
}

/* Builds the graph for the present order of `instances`. `vertex_of` is left as it was: empty. */
static void connect_ranking(struct ranking *ranking, const struct dependences *dependences,
                            uint32_t *vertex_of)
{
    struct digraph *graph = &ranking->descendants;
    memset(graph->rows, 0, sizeof *graph->rows * graph->vertex_count * graph->word_count);

    for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
        vertex_of[ranking->instances[vertex]] = vertex;
    }
    dependences_connect(dependences, vertex_of, graph);
    for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
        vertex_of[ranking->instances[vertex]] = NO_VERTEX;
    }
}

/* `members` are one instruction's instances, in the order that breaks ties. */
static bool rank_instruction(struct ranking *ranking, struct arena *arena,
                             const struct dependences *dependences, uint32_t *vertex_of,
                             const struct keyed_vertex *members, uint32_t count)
{
    struct keyed_vertex *order = ARENA_NEW(arena, struct keyed_vertex, count);
    ranking->instances = ARENA_NEW(arena, uint32_t, count);
    if (!order || !ranking->instances || !digraph_create(&ranking->descendants, arena, count)) {
        return false;
    }

    for (uint32_t vertex = 0; vertex < count; vertex++) {
        ranking->instances[vertex] = members[vertex].vertex;
    }
    connect_ranking(ranking, dependences, vertex_of);

    for (uint32_t vertex = 0; vertex < count; vertex++) {
        int64_t degree = count_descendants(&ranking->descendants, vertex);
        order[vertex] = (struct keyed_vertex){.key = -degree, .vertex = vertex};
    }
    vertices_sort(order, count);

    for (uint32_t rank = 0; rank < count; rank++) {
        ranking->instances[rank] = members[order[rank].vertex].vertex;
    }
    connect_ranking(ranking, dependences, vertex_of);
    return true;
}

/* Sorts by instruction, and then by place in the block. */
static void sort_instances(struct keyed_vertex *sorted, const struct dependences *dependences)
{
    for (uint32_t index = 0; index < dependences->instance_count; index++) {
        const struct instance *instance = &dependences->instances[index];
        int64_t first_key = (int64_t)instance->instruction->number * dependences->block->node_count;
        sorted[index] = (struct keyed_vertex){first_key + instance->nodes[0], index};
    }
    vertices_sort(sorted, dependences->instance_count);
}

static uint32_t end_of_instruction(const struct dependences *dependences,
                                   const struct keyed_vertex *sorted, uint32_t first)
{
    const struct instance *instances = dependences->instances;
    const struct custom_instruction *instruction = instances[sorted[first].vertex].instruction;
    uint32_t end = first + 1;
    while (end < dependences->instance_count &&
           instances[sorted[end].vertex].instruction == instruction) {
        end++;
    }
    return end;
}

bool candidates_rank(struct ranking_list *rankings, struct arena *arena,
                     const struct dependences *dependences)
{
    uint32_t count = dependences->instance_count;
    struct keyed_vertex *sorted = ARENA_NEW(arena, struct keyed_vertex, count);
    uint32_t *vertex_of = ARENA_NEW(arena, uint32_t, count);
    if (!sorted || !vertex_of) {
        return false;
    }
    for (uint32_t index = 0; index < count; index++) {
        vertex_of[index] = NO_VERTEX;
    }
    sort_instances(sorted, dependences);

    *rankings = (struct ranking_list){0};
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        end = end_of_instruction(dependences, sorted, first);
        if (end - first < 2) {
            continue;
        }

        struct ranking ranking;
        bool is_ranked = rank_instruction(&ranking, arena, dependences, vertex_of, &sorted[first],
                                          end - first) &&
                         VECTOR_PUSH(arena, &rankings->of_instruction, ranking);
        if (!is_ranked) {
            return false;
        }
    }
    return true;
}

/* Takes the best vertex of `eligible` and strikes out its descendants, until the lanes are full. */
static void choose_lanes(struct node_set *lanes, const struct digraph *graph, uint64_t *eligible,
                         uint32_t most_lanes)
{
    FOR_EACH_VERTEX (vertex, graph, eligible) {
        lanes->items[lanes->count++] = vertex;
        if (lanes->count == most_lanes) {
            return;
        }
        for (uint32_t word = vertex / SET_WORD_BITS; word < graph->word_count; word++) {
            eligible[word] &= ~digraph_row(graph, vertex)[word];
        }
    }
}

bool candidates_form(struct candidate_list *candidates, struct arena *arena,
                     const struct ranking *ranking, uint32_t least_lanes, uint32_t most_lanes)
{
    const struct digraph *graph = &ranking->descendants;
    uint64_t *remaining = ARENA_NEW(arena, uint64_t, graph->word_count);
    uint64_t *eligible = ARENA_NEW(arena, uint64_t, graph->word_count);
    uint32_t *room = ARENA_NEW(arena, uint32_t, graph->vertex_count);
    if (!remaining || !eligible || !room) {
        return false;
    }
    for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
        vertex_set_add(remaining, vertex);
    }

    FOR_EACH_VERTEX (first, graph, remaining) {
        struct node_set lanes = {.items = room};
        memcpy(eligible, remaining, graph->word_count * sizeof *eligible);
        choose_lanes(&lanes, graph, eligible, most_lanes);
        if (lanes.count < least_lanes) {
            /* It stays scalar. The others may yet find company among its descendants. */
            vertex_set_remove(remaining, first);
            continue;
        }

        for (uint32_t lane = 0; lane < lanes.count; lane++) {
            vertex_set_remove(remaining, lanes.items[lane]);
            lanes.items[lane] = ranking->instances[lanes.items[lane]];
        }
        bool is_added = VECTOR_PUSH(arena, &candidates->lanes, lanes);
        if (!is_added) {
            return false;
        }
        room += lanes.count;
    }
    return true;
}
