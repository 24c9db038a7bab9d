/*
 * How operations wait. Each is in at most one list: that of the first thing it still lacks, or
 * the scheduler's wheel once it lacks nothing. A result's time is known when its producer issues,
 * so that is when the consumers move on.
 */
#ifndef CORE_WAKEUP_H
#define CORE_WAKEUP_H

#include "core/state.h"

static inline void schedule(struct pipeline *pipeline, struct operation *operation)
{
    for (; operation->producer_count > 0; operation->producer_count--) {
        uint64_t sequence = operation->producers[operation->producer_count - 1];
        if (sequence < pipeline->window.committed) {
            continue;
        }

        struct entry *producer = window_entry(&pipeline->window, sequence);
        if (producer->done_cycle == NEVER) {
            push_operation(&producer->waiters, operation);
            return;
        }
        operation->ready_cycle = max_u64(operation->ready_cycle, producer->done_cycle);
    }

    if (UNLIKELY(operation->awaits_store_addresses) &&
        operation->entry->store_number >= pipeline->stores.unresolved) {
        struct store *store = store_queue_at(&pipeline->stores, operation->entry->store_number);
        push_operation(&store->address_waiters, operation);
        return;
    }
    scheduler_sleep(&pipeline->scheduler, operation, pipeline->cycle);
}

/* Empties a list whose operations get what they wait for in `cycle`, which lies ahead. */
static inline void wake(struct pipeline *pipeline, struct operation **list, uint64_t cycle)
{
    struct operation *operation = *list;
    *list = NULL;

    while (operation) {
        struct operation *next = operation->next;
        operation->ready_cycle = max_u64(operation->ready_cycle, cycle);
        schedule(pipeline, operation);
        operation = next;
    }
}

/* An instruction or pair has issued for good, and its results arrive in `done_cycle`. */
static inline void complete(struct pipeline *pipeline, struct entry *entry, uint64_t done_cycle)
{
    entry->issue_cycle = pipeline->cycle;
    entry->done_cycle = done_cycle;
    pipeline->used.iq--;
    wake(pipeline, &entry->waiters, done_cycle);

    struct front_end *front_end = &pipeline->front_end;
    if (UNLIKELY(entry == front_end->awaited_branch)) {
        front_end->awaited_branch = NULL;
        front_end->resume_cycle = done_cycle + front_end->redirect_cycles;
    }
}

#endif
