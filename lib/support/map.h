/*
 * A hash map from a 64-bit key (a number or a pointer) to a pointer, living in an arena.
 * A zeroed map is empty.
 *
 * It cannot be iterated, on purpose: no result may depend on the order of pointers.
 */
#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

#include "support/arena.h"

struct map {
    struct map_slot *slots;
    size_t count;
    size_t capacity;
};

static inline uint64_t pointer_key(const void *pointer)
{
    return (uintptr_t)pointer;
}

/* The value stored under `key`, or NULL. */
void *map_find(const struct map *map, uint64_t key);

/* Sets or replaces a value; NULL makes the key absent. False when the arena is exhausted. */
bool map_put(struct arena *arena, struct map *map, uint64_t key, void *value);

#endif
