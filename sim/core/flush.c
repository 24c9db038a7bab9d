/*
 * Recovery from a load that read stale data.
 *
 * Flushes are rare, so nothing is kept to undo them piecemeal. The rename table and every waiting
 * list are emptied, and the instructions that survive are dispatched again.
 */
#include <string.h>

#include "core/state.h"

static void dispatch_survivors(struct pipeline *pipeline)
{
    const struct window *window = &pipeline->window;
    memset(pipeline->producers, 0, sizeof pipeline->producers);
    scheduler_clear(&pipeline->scheduler);
    pipeline->used = (struct occupancy){0};

    for (uint64_t sequence = window->committed; sequence < window->renamed; sequence++) {
        struct entry *entry = window_entry(window, sequence);
        if (entry->role != ROLE_TAIL) {
            dispatch(pipeline, entry);
        }
    }
}

void flush(struct pipeline *pipeline, uint64_t sequence)
{
    struct window *window = &pipeline->window;
    pipeline->flush_from = NEVER;
    pipeline->counters[COUNTER_ORDER_VIOLATIONS]++;
    dependence_train(&pipeline->dependences, window_entry(window, sequence)->record.pc, true);

    window->renamed = sequence;
    window->decoded = sequence;
    window->fetched = sequence;
    store_queue_squash(&pipeline->stores, sequence);
    dispatch_survivors(pipeline);

    struct front_end *front_end = &pipeline->front_end;
    front_end->awaited_branch = NULL;
    front_end->resume_cycle = pipeline->cycle + 1 + front_end->redirect_cycles;
}
