/* What accesses and prefetches do when they issue, and what a store does when it commits. */
#ifndef CORE_MEMORY_H
#define CORE_MEMORY_H

#include "core/state.h"

void issue_load(struct pipeline *pipeline, struct entry *load, uint64_t port);
void issue_atomic(struct pipeline *pipeline, struct entry *atomic);
void issue_prefetch(struct pipeline *pipeline, struct entry *prefetch);
void issue_store_address(struct pipeline *pipeline, struct entry *entry);
void issue_store_data(struct pipeline *pipeline, struct entry *entry);
void commit_store(struct pipeline *pipeline, const struct entry *entry);

/* Flushes from a load that ran ahead of a store to its bytes, and teaches it to wait. */
static inline void report_violation(struct pipeline *pipeline, uint64_t sequence)
{
    const struct entry *load = first_access(window_entry(&pipeline->window, sequence));
    pipeline->counters[COUNTER_ORDER_VIOLATIONS]++;
    dependence_train(&pipeline->dependences, load->record.pc, true);
    request_flush(pipeline, sequence);
}

/* The first and last line of an access or a pair. Most often they are the same. */
struct line_range {
    uint64_t first;
    uint64_t last;
};

static inline uint64_t last_byte(const struct entry *entry)
{
    return entry->record.address + entry->record.instruction.access_bytes - 1;
}

/* `entry` is the first access of an operation, or an atomic. */
static inline struct line_range lines_of(const struct pipeline *pipeline, const struct entry *entry)
{
    uint64_t first = entry->record.address;
    uint64_t last = last_byte(entry);

    const struct entry *tail = second_access(&pipeline->window, entry);
    if (tail) {
        first = min_u64(first, tail->record.address);
        last = max_u64(last, last_byte(tail));
    }
    return (struct line_range){hierarchy_line(&pipeline->caches, first),
                               hierarchy_line(&pipeline->caches, last)};
}

#endif
