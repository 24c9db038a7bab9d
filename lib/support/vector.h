/*
 * A growable array that lives in an arena. A zeroed vector is empty.
 *
 * Growth moves the items, so a pointer into a vector is good only until the next push.
 */
#ifndef SUPPORT_VECTOR_H
#define SUPPORT_VECTOR_H

#include "support/arena.h"

#define VECTOR(type)                                          \
    struct {                                                  \
        type *items; /* NOLINT(bugprone-macro-parentheses) */ \
        size_t count;                                         \
        size_t capacity;                                      \
    }

/* Appends a value. False, with the vector unchanged, when the arena is exhausted. */
#define VECTOR_PUSH(arena, vector, ...)                                                      \
    (((vector)->count < (vector)->capacity ||                                                \
      vector_grow(arena, &(vector)->items, &(vector)->capacity, sizeof *(vector)->items)) && \
     ((vector)->items[(vector)->count] = (__VA_ARGS__), (vector)->count += 1))

/* Doubles the array that `items_field` points to. Only VECTOR_PUSH needs this. */
bool vector_grow(struct arena *arena, void *items_field, size_t *capacity, size_t item_bytes);

#endif
