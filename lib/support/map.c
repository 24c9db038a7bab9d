/* Open addressing with linear probing, at most half full. */
#include "support/map.h"

enum {
    FIRST_CAPACITY = 16
};

struct map_slot {
    uint64_t key;
    void *value;
    bool used;
};

/* The slot that holds `key`, or the free one where it belongs. */
static struct map_slot *probe(const struct map *map, uint64_t key)
{
    /* Fibonacci hashing: the product's top bits depend on every bit of the key. */
    unsigned index_bits = __builtin_ctzll(map->capacity);
    size_t index = (key * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - index_bits);

    while (map->slots[index].used && map->slots[index].key != key) {
        index = (index + 1) & (map->capacity - 1);
    }
    return &map->slots[index];
}

static bool grow(struct arena *arena, struct map *map)
{
    struct map larger = {.count = map->count};
    larger.capacity = max_u64(2 * map->capacity, FIRST_CAPACITY);
    larger.slots = ARENA_NEW(arena, struct map_slot, larger.capacity);
    if (!larger.slots) {
        return false;
    }

    for (size_t index = 0; index < map->capacity; index++) {
        if (map->slots[index].used) {
            *probe(&larger, map->slots[index].key) = map->slots[index];
        }
    }
    *map = larger;
    return true;
}

void *map_find(const struct map *map, uint64_t key)
{
    return map->count > 0 ? probe(map, key)->value : NULL;
}

bool map_put(struct arena *arena, struct map *map, uint64_t key, void *value)
{
    bool is_new = map->count == 0 || !probe(map, key)->used;
    if (is_new && 2 * (map->count + 1) > map->capacity && !grow(arena, map)) {
        return false;
    }

    *probe(map, key) = (struct map_slot){.key = key, .value = value, .used = true};
    map->count += is_new;
    return true;
}
