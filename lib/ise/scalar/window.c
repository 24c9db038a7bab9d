#include "ise/scalar/window.h"

/* Adds the neighbours, and all that their rows hold, to the row of `node`. */
static void inherit(const struct window *window, uint64_t *table, uint32_t node,
                    struct node_set neighbours)
{
    uint64_t *row = window_row(window, table, node);
    for (uint32_t index = 0; index < neighbours.count; index++) {
        uint32_t neighbour = neighbours.items[index];
        if (neighbour < window->first || neighbour >= window->end) {
            continue;
        }

        const uint64_t *inherited = window_row(window, table, neighbour);
        for (uint32_t word = 0; word < window->word_count; word++) {
            row[word] |= inherited[word];
        }
        uint32_t bit = neighbour - window->first;
        row[bit / WORD_BITS] |= UINT64_C(1) << bit % WORD_BITS;
    }
}

bool window_open(struct window *window, struct arena *arena, const struct flow_block *block,
                 uint32_t first)
{
    uint32_t count = min_u64(block->node_count - first, WINDOW_NODES);
    uint32_t word_count = (count + WORD_BITS - 1) / WORD_BITS;
    *window = (struct window){block, first, first + count, word_count, NULL, NULL};
    window->ancestors = ARENA_NEW(arena, uint64_t, (size_t)count *word_count);
    window->descendants = ARENA_NEW(arena, uint64_t, (size_t)count *word_count);
    if (!window->ancestors || !window->descendants) {
        return false;
    }

    for (uint32_t node = first; node < window->end; node++) {
        inherit(window, window->ancestors, node, block->nodes[node].operands);
        inherit(window, window->ancestors, node, block->nodes[node].follows);
    }
    for (uint32_t node = window->end; node-- > first;) {
        inherit(window, window->descendants, node, block->nodes[node].users);
        inherit(window, window->descendants, node, block->nodes[node].precedes);
    }
    return true;
}
