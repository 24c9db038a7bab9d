#include "ise/scalar/cover.h"

#include <string.h>

struct cell {
    const struct occurrence *owner;
    uint64_t stamp;
    uint32_t horizon; /* The last node of any placed occurrence that spans this position. */
};

/* A search for a way from an occurrence back into it. */
struct walk {
    struct cover *cover;
    struct cell *cells;
    const struct occurrence *start;
    uint32_t horizon;
    uint32_t depth;
};

bool cover_start(struct cover *cover, struct arena *arena, const struct flow_program *program)
{
    *cover = (struct cover){.program = program,
                            .cells = ARENA_NEW(arena, struct cell *, program->blocks.count)};
    size_t node_count = 0;
    uint32_t longest = 0;
    for (size_t block = 0; cover->cells && block < program->blocks.count; block++) {
        uint32_t count = program->blocks.items[block].node_count;
        cover->cells[block] = ARENA_NEW(arena, struct cell, count);
        node_count += count;
        longest = max_u64(longest, count);
    }
    cover->placements = ARENA_NEW(arena, struct placement, node_count / 2);
    cover->stack = ARENA_NEW(arena, uint32_t, longest);
    return !arena->exhausted;
}

static uint32_t last_node(const struct occurrence *occurrence)
{
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it has at least two nodes. */
    return occurrence->nodes[occurrence->node_count - 1];
}

void cover_clear(struct cover *cover)
{
    for (size_t index = 0; index < cover->placement_count; index++) {
        const struct occurrence *occurrence = cover->placements[index].occurrence;
        memset(&cover->cells[occurrence->block][occurrence->nodes[0]], 0,
               (last_node(occurrence) - occurrence->nodes[0] + 1) * sizeof(struct cell));
    }
    cover->placement_count = 0;
}

/* Whether no node has the current stamp, nor, unless it `displaces`, an owner. */
static bool is_free(const struct cover *cover, const struct occurrence *occurrence, bool displaces)
{
    const struct cell *cells = cover->cells[occurrence->block];
    for (uint32_t step = 0; step < occurrence->node_count; step++) {
        const struct cell *cell = &cells[occurrence->nodes[step]];
        if ((cell->owner && !displaces) || cell->stamp == cover->stamp) {
            return false;
        }
    }
    return true;
}

static double weight_of(const struct cover *cover, const struct occurrence *occurrence)
{
    return cover->program->blocks.items[occurrence->block].weight;
}

/* Stamps the nodes, and returns the cycles that their owners would lose. */
static double reserve(struct cover *cover, const struct occurrence *occurrence)
{
    double lost_cycles = 0;
    for (uint32_t step = 0; step < occurrence->node_count; step++) {
        struct cell *cell = &cover->cells[occurrence->block][occurrence->nodes[step]];
        cell->stamp = cover->stamp;
        if (cell->owner) {
            lost_cycles += (double)cell->owner->saved_cycles / cell->owner->node_count;
        }
    }
    return lost_cycles;
}

double cover_estimate(struct cover *cover, const struct pattern *pattern, bool displaces)
{
    double saved = 0;
    cover->stamp++;
    for (const struct occurrence *next = pattern->occurrences; next; next = next->next) {
        cover->effort++;
        if (is_free(cover, next, displaces)) {
            saved += weight_of(cover, next) * (next->saved_cycles - reserve(cover, next));
        }
    }
    return saved;
}

/* Reaching a node of an occurrence reaches them all. */
static void reach(struct walk *walk, uint32_t node)
{
    const struct occurrence *owner = walk->cells[node].owner;
    for (uint32_t step = 0; step < (owner ? owner->node_count : 1U); step++) {
        uint32_t reached = owner ? owner->nodes[step] : node;
        walk->cells[reached].stamp = walk->cover->stamp;
        walk->cover->stack[walk->depth++] = reached;
    }
}

/* True if an edge leads from outside into the start. */
static bool follow(struct walk *walk, uint32_t node, struct node_set successors)
{
    for (uint32_t index = 0; index < successors.count; index++) {
        uint32_t successor = successors.items[index];
        if (successor > walk->horizon) {
            break;
        }
        if (walk->cells[successor].stamp != walk->cover->stamp) {
            reach(walk, successor);
        } else if (walk->cells[successor].owner == walk->start &&
                   walk->cells[node].owner != walk->start) {
            return true;
        }
    }
    return false;
}

/* The occurrence must own its nodes already. */
static bool closes_cycle(struct cover *cover, const struct occurrence *occurrence)
{
    /* Only an occurrence leads backward, so there is no return from beyond all that overlap. */
    struct walk walk = {cover, cover->cells[occurrence->block], occurrence, last_node(occurrence),
                        0};
    while (walk.cells[walk.horizon].horizon > walk.horizon) {
        walk.horizon = walk.cells[walk.horizon].horizon;
    }

    const struct flow_node *nodes = cover->program->blocks.items[occurrence->block].nodes;
    cover->stamp++;
    reach(&walk, occurrence->nodes[0]);
    while (walk.depth > 0) {
        uint32_t node = cover->stack[--walk.depth];
        cover->effort++;
        if (follow(&walk, node, nodes[node].users) || follow(&walk, node, nodes[node].precedes)) {
            return true;
        }
    }
    return false;
}

static void set_owner(struct cover *cover, const struct occurrence *occurrence,
                      const struct occurrence *owner)
{
    for (uint32_t step = 0; step < occurrence->node_count; step++) {
        cover->cells[occurrence->block][occurrence->nodes[step]].owner = owner;
    }
}

static bool try_to_place(struct cover *cover, const struct occurrence *occurrence)
{
    cover->stamp++;
    if (!is_free(cover, occurrence, false)) {
        return false;
    }
    set_owner(cover, occurrence, occurrence);
    if (closes_cycle(cover, occurrence)) {
        set_owner(cover, occurrence, NULL);
        return false;
    }

    struct cell *cells = cover->cells[occurrence->block];
    for (uint32_t node = occurrence->nodes[0]; node < last_node(occurrence); node++) {
        cells[node].horizon = max_u64(cells[node].horizon, last_node(occurrence));
    }
    return true;
}

double cover_place(struct cover *cover, const struct pattern *pattern)
{
    double saved = 0;
    for (const struct occurrence *next = pattern->occurrences; next; next = next->next) {
        cover->effort++;
        if (try_to_place(cover, next)) {
            cover->placements[cover->placement_count++] = (struct placement){pattern, next};
            saved += weight_of(cover, next) * next->saved_cycles;
        }
    }
    return saved;
}
