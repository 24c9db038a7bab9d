/*
 * Which nodes reach which, in a run of a block's consecutive nodes. Edges lead forward, so a path
 * between two nodes of the run never leaves it.
 */
#ifndef ISE_SCALAR_WINDOW_H
#define ISE_SCALAR_WINDOW_H

#include "ise/graph.h"

enum {
    WINDOW_NODES = 16384, /* The tables are quadratic, so a longer block has several windows. */
    WORD_BITS = 64,
};

/* A row has a bit for each node, counted from `first`. Edges of both kinds make paths. */
struct window {
    const struct flow_block *block;
    uint32_t first;
    uint32_t end;
    uint32_t word_count; /* Of a row. */
    uint64_t *ancestors;
    uint64_t *descendants;
};

/* False when memory runs out. */
bool window_open(struct window *window, struct arena *arena, const struct flow_block *block,
                 uint32_t first);

static inline uint64_t *window_row(const struct window *window, uint64_t *table, uint32_t node)
{
    return table + (size_t)(node - window->first) * window->word_count;
}

#endif
