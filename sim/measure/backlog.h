/* The most recent skipped records, kept to warm up for a visit that comes without notice. */
#ifndef MEASURE_BACKLOG_H
#define MEASURE_BACKLOG_H

#include <string.h>

#include "trace/record.h"

/* A ring. Until it is full, its oldest record is at index 0. */
struct backlog {
    struct record *records;
    size_t capacity;
    size_t count;
    size_t next; /* Where the next record goes. */
};

/* Tells how many records were lost to make room. The capacity must not be 0. */
static inline size_t backlog_add(struct backlog *backlog, const struct record *records,
                                 size_t count)
{
    for (size_t left = count; left > 0;) {
        size_t part = min_u64(left, backlog->capacity - backlog->next);
        memcpy(backlog->records + backlog->next, records + count - left, part * sizeof *records);
        backlog->next = (backlog->next + part) % backlog->capacity;
        left -= part;
    }

    size_t offered = backlog->count + count;
    backlog->count = min_u64(offered, backlog->capacity);
    return offered - backlog->count;
}

#endif
