#include "machine/text/names.h"

#include <stdalign.h>

struct entry {
    struct span name;
    alignas(max_align_t) char record[];
};

/* FNV-1a. */
static uint64_t hash(struct span name)
{
    uint64_t value = UINT64_C(0xcbf29ce484222325);
    for (const char *at = name.begin; at < name.end; at++) {
        value = (value ^ (unsigned char)*at) * UINT64_C(0x100000001b3);
    }
    return value;
}

/* A name whose hash is taken by another has the next free key. */
static struct entry *find(const struct names *names, struct span name, uint64_t *key)
{
    for (*key = hash(name);; ++*key) {
        struct entry *entry = map_find(&names->by_hash, *key);
        if (!entry || spans_are_equal(entry->name, name)) {
            return entry;
        }
    }
}

void *names_find(const struct names *names, struct span name)
{
    uint64_t key;
    struct entry *entry = find(names, name, &key);
    return entry ? entry->record : NULL;
}

void *names_intern(struct arena *arena, struct names *names, struct span name, size_t record_bytes)
{
    uint64_t key;
    struct entry *entry = find(names, name, &key);
    if (!entry) {
        entry = arena_allocate(arena, 1, sizeof *entry + record_bytes);
        if (!entry || !map_put(arena, &names->by_hash, key, entry)) {
            return NULL;
        }
        entry->name = name;
    }
    return entry->record;
}
