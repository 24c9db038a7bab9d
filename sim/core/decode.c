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

bool decode_stage(struct pipeline *pipeline)
{
    struct window *window = &pipeline->window;
    const struct settings *settings = &pipeline->settings;
    uint64_t cycle = pipeline->cycle;
    uint64_t latency_cycles = settings->l1i.latency_cycles;
    uint64_t most = min_u64(window->fetched - window->decoded, settings->decode_width);
    uint64_t room = settings->decode_queue_entries - pipeline->used.decode_queue;

    uint64_t count = 0;
    struct entry *entry = window_entry(window, window->decoded);
    for (; count < most && room > 0 && entry->fetch_cycle + latency_cycles <= cycle; count++) {
        entry->decode_cycle = cycle;
        entry->role = ROLE_ALONE;
        if (is_plain_access(&entry->record.instruction)) {
            fuse_with_neighbour(pipeline, entry);
        }
        if (predicts_pairs(pipeline)) {
            helios_decode(pipeline, entry);
        }
        room -= entry->role != ROLE_TAIL;
        entry = entry->following;
    }

    window->decoded += count;
    pipeline->used.decode_queue = settings->decode_queue_entries - room;
    return count > 0;
}
