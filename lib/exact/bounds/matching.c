/*
 * The most pairs that the links allow. In a matching both halves of a pair point at each other, so
 * it has at most half as many pairs as tasks can be given a neighbour of their own to point at.
 * That is a bipartite problem. Rounded down in each connected component, it is nearly always exact.
 */
#include "exact/bounds/relaxation.h"

struct vertex {
    uint32_t component; /* Towards the representative, in a union-find forest. */
    uint32_t points;    /* Of a representative: how many of its component point. */
    uint32_t target;    /* The one that it points at, or NO_ORIGIN. */
    uint32_t admirer;   /* The one that points at it, or NO_ORIGIN. */
    uint32_t search;    /* The last search that reached it as a target... */
    uint32_t reacher;   /* ...and from where. */
};

static uint32_t find_component(struct vertex *vertices, uint32_t index)
{
    while (vertices[index].component != index) {
        index = vertices[index].component = vertices[vertices[index].component].component;
    }
    return index;
}

static void augment(struct vertex *vertices, uint32_t target)
{
    while (target != NO_ORIGIN) {
        uint32_t reacher = vertices[target].reacher;
        uint32_t given_up = vertices[reacher].target;
        vertices[reacher].target = target;
        vertices[target].admirer = reacher;
        target = given_up;
    }
}

/* Searches breadth first for an alternating path to a task that none points at. */
static bool find_target(const struct relaxation *relaxation, struct vertex *vertices,
                        uint32_t *queue, uint32_t start)
{
    uint32_t length = 0;
    queue[length++] = start;

    for (uint32_t next = 0; next < length; next++) {
        const struct task *task = &relaxation->tasks[queue[next]];
        for (uint32_t way = 0; way < task->link_count; way++) {
            uint32_t target = other_end(&relaxation->links[task->links[way]], queue[next]);
            if (vertices[target].search == start) {
                continue;
            }

            vertices[target].search = start;
            vertices[target].reacher = queue[next];
            if (vertices[target].admirer == NO_ORIGIN) {
                augment(vertices, target);
                return true;
            }
            queue[length++] = vertices[target].admirer;
        }
    }
    return false;
}

uint32_t bound_matching(const struct relaxation *relaxation)
{
    size_t count = relaxation->precedence->block->count;
    struct vertex *vertices = ARENA_NEW(relaxation->arena, struct vertex, count);
    uint32_t *queue = ARENA_NEW(relaxation->arena, uint32_t, count);
    if (!vertices || !queue) {
        return 0;
    }

    for (uint32_t index = 0; index < count; index++) {
        vertices[index] = (struct vertex){
            .component = index, .target = NO_ORIGIN, .admirer = NO_ORIGIN, .search = NO_ORIGIN};
    }
    for (uint32_t index = 0; index < relaxation->link_count; index++) {
        uint32_t earlier = find_component(vertices, relaxation->links[index].earlier);
        vertices[find_component(vertices, relaxation->links[index].later)].component = earlier;
    }

    uint32_t pairs = 0;
    for (uint32_t index = 0; index < count; index++) {
        if (find_target(relaxation, vertices, queue, index)) {
            pairs += vertices[find_component(vertices, index)].points++ % 2;
        }
    }
    return pairs;
}
