/*
 * Decode: moves fetched instructions into the decode queue, and fuses neighbours.
 *
 * A tail joins its head's slot, which it can do only while the head is still in the queue.
 */
#include "core/helios.h"

static void fuse_with_neighbour(struct pipeline *pipeline, struct entry *tail)
{
    struct window *window = &pipeline->window;
    if (tail->sequence == window->renamed || tail == pipeline->front_end.awaited_branch) {
        return;
    }

    struct entry *head = window_entry(window, tail->sequence - 1);
    enum pair_kind kind = classify_neighbours(&head->record.instruction, &tail->record.instruction,
                                              &pipeline->settings);
    if (kind != PAIR_NONE && head->role == ROLE_ALONE) {
        join_pair(head, tail, kind);
    }
}

static void decode_one(struct pipeline *pipeline, struct entry *entry)
{
    entry->decode_cycle = pipeline->cycle;
    entry->role = ROLE_ALONE;
    if (is_plain_access(&entry->record.instruction)) {
        fuse_with_neighbour(pipeline, entry);
    }
    if (predicts_pairs(pipeline)) {
        helios_decode(pipeline, entry);
    }
    pipeline->used.decode_queue += entry->role != ROLE_TAIL;
}

bool decode_stage(struct pipeline *pipeline)
{
    struct window *window = &pipeline->window;
    const struct settings *settings = &pipeline->settings;
    uint64_t first = window->decoded;
    uint64_t end = min_u64(window->fetched, first + settings->decode_width);

    for (; window->decoded < end; window->decoded++) {
        struct entry *entry = window_entry(window, window->decoded);
        if (entry->fetch_cycle + settings->l1i.latency_cycles > pipeline->cycle ||
            pipeline->used.decode_queue == settings->decode_queue_entries) {
            break;
        }
        decode_one(pipeline, entry);
    }
    return window->decoded != first;
}
