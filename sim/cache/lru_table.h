/*
 * A set-associative table with least-recently-used replacement: the tags of a cache, or a branch
 * target buffer. Each set is kept in order of use, so the commonest hit is the first probe.
 */
#ifndef CACHE_LRU_TABLE_H
#define CACHE_LRU_TABLE_H

#include "support/arena.h"

struct lru_way {
    uint64_t tag; /* The key's complement, so that zeroed memory holds no real key. */
    uint64_t value;
};

struct lru_table {
    struct lru_way *ways;
    uint64_t way_count;
    uint64_t set_count;
};

static inline void lru_table_init(struct lru_table *table, struct arena *arena, uint64_t entries,
                                  uint64_t way_count)
{
    table->ways = ARENA_NEW(arena, struct lru_way, entries);
    table->way_count = way_count;
    table->set_count = entries / way_count;
}

static inline struct lru_way *lru_set(const struct lru_table *table, uint64_t key)
{
    uint64_t count = table->set_count;
    uint64_t index = (count & (count - 1)) == 0 ? key & (count - 1) : key % count;
    return &table->ways[index * table->way_count];
}

/* The position of `key` in its set, or the number of ways. */
static inline uint64_t lru_position(const struct lru_table *table, const struct lru_way *set,
                                    uint64_t key)
{
    uint64_t position = 0;
    while (position < table->way_count && set[position].tag != ~key) {
        position++;
    }
    return position;
}

/* Makes `way` the most recent, overwriting what stood at `position`. */
static inline void lru_promote(struct lru_way *set, uint64_t position, struct lru_way way)
{
    for (uint64_t index = 0; index <= position; index++) {
        struct lru_way displaced = set[index];
        set[index] = way;
        way = displaced;
    }
}

/* Does not count as a use. */
static inline bool lru_contains(const struct lru_table *table, uint64_t key)
{
    return lru_position(table, lru_set(table, key), key) < table->way_count;
}

/* Uses `key` and returns its value; NULL when it is absent. */
static inline uint64_t *lru_use(struct lru_table *table, uint64_t key)
{
    struct lru_way *set = lru_set(table, key);
    if (set[0].tag != ~key) {
        uint64_t position = lru_position(table, set, key);
        if (position == table->way_count) {
            return NULL;
        }
        lru_promote(set, position, set[position]);
    }
    return &set[0].value;
}

/* `key` must be absent. */
static inline void lru_insert(struct lru_table *table, uint64_t key, uint64_t value)
{
    lru_promote(lru_set(table, key), table->way_count - 1, (struct lru_way){~key, value});
}

#endif
