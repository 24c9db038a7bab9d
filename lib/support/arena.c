#include "support/arena.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* Where each piece is a chunk of its own, a sanitizer sees overruns, and a test can fail it. */
#if defined(__SANITIZE_ADDRESS__) || defined(ARENA_SEPARATE_PIECES)
enum {
    CHUNK_BYTES = 1
};
#else
enum {
    CHUNK_BYTES = 32 * 1024
};
#endif

struct arena_chunk {
    struct arena_chunk *previous;
    alignas(max_align_t) char bytes[];
};

static bool add_chunk(struct arena *arena, size_t needed_bytes)
{
    size_t bytes = max_u64(needed_bytes, CHUNK_BYTES);
    struct arena_chunk *chunk = calloc(1, sizeof *chunk + bytes);
    if (!chunk) {
        return false;
    }

    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->available_bytes = bytes;
    return true;
}

void *arena_allocate(struct arena *arena, size_t count, size_t item_bytes)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, item_bytes, &bytes) || bytes > SIZE_MAX / 2) {
        arena->exhausted = true;
        return NULL;
    }

    size_t alignment = alignof(max_align_t);
    bytes = (max_u64(bytes, 1) + alignment - 1) & ~(alignment - 1);
    if (bytes > arena->available_bytes && !add_chunk(arena, bytes)) {
        arena->exhausted = true;
        return NULL;
    }

    void *memory = arena->next;
    arena->next += bytes;
    arena->available_bytes -= bytes;
    return memory;
}

char *arena_copy_text(struct arena *arena, const char *text, size_t length)
{
    char *copy = ARENA_NEW(arena, char, length + 1);
    if (copy && length > 0) {
        memcpy(copy, text, length);
    }
    return copy;
}

void arena_release(struct arena *arena)
{
    while (arena->chunks) {
        struct arena_chunk *previous = arena->chunks->previous;
        free(arena->chunks);
        arena->chunks = previous;
    }
    *arena = (struct arena){0};
}
