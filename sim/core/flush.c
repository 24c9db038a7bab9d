/*
 * Recovery from a load that read stale data, or from a pair that was wrongly predicted.
 *
 * Flushes are rare, so nothing is kept to undo them piecemeal. The rename table and every waiting
 * list are emptied, and the instructions that survive are dispatched again.
 */
#include "core/dispatch.h"

static void account_for_victims(struct pipeline *pipeline, uint64_t first)
{
    const struct window *window = &pipeline->window;
    for (uint64_t sequence = first; sequence < window->renamed; sequence++) {
        pipeline->counters[COUNTER_SLOTS_FLUSHED] +=
            window_entry(window, sequence)->role != ROLE_TAIL;
    }
    for (uint64_t sequence = first; pipeline->observer && sequence < window->fetched; sequence++) {
        report_event(pipeline, window_entry(window, sequence), FATE_FLUSHED);
    }
}

static void rewind_helios(struct pipeline *pipeline, struct entry *first)
{
    struct helios *helios = &pipeline->helios;
    helios->open_mask = 0;
    helios->branch_history = first->branch_history;
    helios->finished_until = 0;

    if (is_tail(first)) {
        helios->split_tail = first->sequence;
        first->refusal = first->refusal == REFUSAL_NONE ? REFUSAL_FLUSHED : first->refusal;
    }
}

static void dispatch_survivors(struct pipeline *pipeline)
{
    const struct window *window = &pipeline->window;
    forget_producers_before(pipeline, NEVER);
    pipeline->wheel = (struct wheel){0};
    ready_ring_clear(window->entries->operation.word);
    ready_ring_clear(pipeline->stores.stores->data.word);
    pipeline->used = (struct occupancy){0};

    for (uint64_t sequence = window->committed; sequence < window->renamed; sequence++) {
        struct entry *entry = window_entry(window, sequence);
        if (is_head(entry) && sequence + entry->pair_distance >= window->renamed) {
            entry->role = ROLE_ALONE;
        }
        if (entry->role != ROLE_TAIL) {
            dispatch_again(pipeline, entry);
        }
    }
}

void flush(struct pipeline *pipeline, uint64_t sequence)
{
    struct window *window = &pipeline->window;
    pipeline->flush_from = NEVER;
    rewind_helios(pipeline, window_entry(window, sequence));
    account_for_victims(pipeline, sequence);

    window->renamed = sequence;
    window->decoded = sequence;
    window->fetched = sequence;
    store_queue_squash(&pipeline->stores, sequence);
    dispatch_survivors(pipeline);

    struct front_end *front_end = &pipeline->front_end;
    front_end->awaited_branch = NULL;
    front_end->resume_cycle = pipeline->cycle + 1 + front_end->redirect_cycles;
    front_end->restarts[0] = sequence;
    front_end->restarts[1] = sequence;
}
