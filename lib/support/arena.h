/*
 * A region of memory that is released in one step.
 *
 * A zeroed arena is ready for use. A failed allocation returns NULL and leaves `exhausted` set,
 * so an analysis can fall back on its safe answer and let its entry point report the failure once.
 */
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include "support/common.h"

struct arena {
    struct arena_chunk *chunks;
    char *next;
    size_t available_bytes;
    bool exhausted;
};

/* Zeroed room for `count` items, aligned for any type. */
void *arena_allocate(struct arena *arena, size_t count, size_t item_bytes);

#define ARENA_NEW(arena, type, count) ((type *)arena_allocate(arena, count, sizeof(type)))

/* A terminated copy of the first `length` bytes of `text`. */
char *arena_copy_text(struct arena *arena, const char *text, size_t length);

/* Frees everything and leaves the arena ready for use again. */
void arena_release(struct arena *arena);

#endif
