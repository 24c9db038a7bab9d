/*
 * Weighs the blocks of a function that has no profile.
 *
 * A loop is a header, and those of its descendants in a depth-first search that lead back to it.
 * That is the natural loop where there is one. Within a loop the arms of a branch share its weight,
 * or a copy could leave one arm for the block before it at no cost.
 */
#include "machine/text/lifter.h"

enum {
    TRIPS_PER_LOOP = 8,
    HEAVIEST_WEIGHT = 1 << 18, /* Loops that are deeper than six weigh no more. */
};

struct predecessor {
    uint32_t block;
    struct predecessor *next;
};

struct vertex {
    struct predecessor *predecessors;
    size_t edges_followed;
    uint32_t order;         /* In which the search came to it, from 1; or 0 if it did not. */
    uint32_t last_order;    /* That of its last descendant. */
    uint32_t latest_header; /* The order of the last loop that it was found to be in. */
    uint64_t loop_weight;   /* By its depth alone. */
    uint64_t inflow;        /* The weight that its forward edges have brought so far. */
    struct vertex *next;    /* In reverse postorder. */
};

static void search(const struct lifter *lifter, struct vertex *vertices, uint32_t *stack)
{
    struct vertex *finished = NULL;
    uint32_t order = 1;
    vertices[0].order = order;
    stack[0] = 0;
    for (size_t depth = 1; depth > 0;) {
        uint32_t block = stack[depth - 1];
        if (vertices[block].edges_followed == lifter->notes[block].usual_edge_count) {
            vertices[block].last_order = order;
            vertices[block].next = finished;
            finished = &vertices[block];
            depth--;
            continue;
        }

        uint32_t next = lifter->blocks[block].successors[vertices[block].edges_followed++];
        struct predecessor *edge = ARENA_NEW(lifter->arena, struct predecessor, 1);
        if (edge) {
            *edge = (struct predecessor){block, vertices[next].predecessors};
            vertices[next].predecessors = edge;
        }
        if (!vertices[next].order) {
            vertices[next].order = ++order;
            stack[depth++] = next;
        }
    }
}

static void weigh_loop(struct vertex *vertices, uint32_t *stack, uint32_t header)
{
    const struct vertex *top = &vertices[header];
    stack[0] = header;
    for (size_t depth = 1; depth > 0;) {
        for (const struct predecessor *edge = vertices[stack[--depth]].predecessors; edge;
             edge = edge->next) {
            struct vertex *vertex = &vertices[edge->block];
            if (vertex->order >= top->order && vertex->order <= top->last_order &&
                vertex->latest_header != top->order) {
                vertex->loop_weight =
                    min_u64(vertex->loop_weight * TRIPS_PER_LOOP, HEAVIEST_WEIGHT);
                vertex->latest_header = top->order;
                stack[depth++] = edge->block;
            }
        }
    }
}

/* An edge that leaves the loop is seldom taken, so it takes nothing from those that stay. */
static void share_weight(const struct lifter *lifter, struct vertex *vertices, size_t index)
{
    const struct routine_block *block = &lifter->blocks[index];
    size_t edge_count = lifter->notes[index].usual_edge_count;
    uint64_t own = vertices[index].loop_weight;

    size_t staying = 0;
    for (size_t edge = 0; edge < edge_count; edge++) {
        staying += vertices[block->successors[edge]].loop_weight >= own;
    }
    for (size_t edge = 0; edge < edge_count; edge++) {
        struct vertex *next = &vertices[block->successors[edge]];
        uint64_t sharers = next->loop_weight >= own ? max_u64(staying, 1) : 1;
        next->inflow += block->weight * next->loop_weight / (own * sharers);
    }
}

void weigh_loops(struct lifter *lifter)
{
    struct vertex *vertices = ARENA_NEW(lifter->arena, struct vertex, lifter->count);
    uint32_t *stack = ARENA_NEW(lifter->arena, uint32_t, lifter->count);
    if (lifter->arena->exhausted) {
        return;
    }

    for (size_t index = 0; index < lifter->count; index++) {
        lifter->blocks[index].weight = 1;
        vertices[index].loop_weight = 1;
    }
    search(lifter, vertices, stack);
    for (uint32_t index = 0; index < lifter->count; index++) {
        weigh_loop(vertices, stack, index);
    }

    vertices[0].inflow = vertices[0].loop_weight;
    for (const struct vertex *vertex = vertices; vertex; vertex = vertex->next) {
        size_t index = (size_t)(vertex - vertices);
        lifter->blocks[index].weight = max_u64(min_u64(vertex->inflow, vertex->loop_weight), 1);
        share_weight(lifter, vertices, index);
    }
}
