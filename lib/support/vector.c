#include "support/vector.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 8
};

bool vector_grow(struct arena *arena, void *items_field, size_t *capacity, size_t item_bytes)
{
    size_t new_capacity = max_u64(2 * *capacity, FIRST_CAPACITY);
    void *new_items = arena_allocate(arena, new_capacity, item_bytes);
    if (!new_items) {
        return false;
    }

    /* The field's pointer type is the caller's, so it is read and written as bytes. */
    void *old_items;
    memcpy(&old_items, items_field, sizeof old_items);
    if (*capacity > 0) {
        memcpy(new_items, old_items, *capacity * item_bytes);
    }
    memcpy(items_field, &new_items, sizeof new_items);
    *capacity = new_capacity;
    return true;
}
