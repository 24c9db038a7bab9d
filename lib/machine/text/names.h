/*
 * Gives each distinct name a record. A zeroed table is empty. The names are borrowed, and the
 * records are zeroed when new and never move.
 */
#ifndef MACHINE_TEXT_NAMES_H
#define MACHINE_TEXT_NAMES_H

#include "machine/text/span.h"
#include "support/map.h"

struct names {
    struct map by_hash;
};

/* The name's record, or NULL. */
void *names_find(const struct names *names, struct span name);

/* The name's record, old or new. NULL when the arena is exhausted. */
void *names_intern(struct arena *arena, struct names *names, struct span name, size_t record_bytes);

#endif
