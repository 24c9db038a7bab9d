/* The counts of every function in a profile, added up over runs and translation units. */
#ifndef PROFILE_RECORDS_H
#define PROFILE_RECORDS_H

#include "ir/weights.h"
#include "profile/format.h"
#include "support/map.h"
#include "support/vector.h"

struct record_block {
    uint64_t *counts; /* Its own, then those of its edges. */
    size_t width;
};

struct record {
    struct identity identity;
    struct record_block *blocks;
    size_t block_count;
    struct record *next; /* With the same hash of its name. */
};

/* Zeroed, it is empty. */
struct records {
    struct arena arena;
    VECTOR(struct record *) all;
    struct map by_name; /* A name's hash -> the first of its records. */
};

/* Adds the counts to those of the same function, or copies the record. False when out of memory. */
bool records_add(struct records *records, const struct record *record);

/*
 * The record of a function, or NULL. The path of its file may differ, as it does between build
 * folders; the longest common ending decides. `*is_known` tells if the name has any counts.
 */
const struct record *records_find(const struct records *records, const struct identity *identity,
                                  bool *is_known);

/* False when memory runs out. */
bool records_summarize(const struct records *records, struct summary *summary);

#endif
