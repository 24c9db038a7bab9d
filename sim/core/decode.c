/*
 * Decode: moves fetched instructions into the decode queue, and fuses neighbours.
 *
 * A tail joins its head's slot, which it can do only while the head is still in the queue.
 */
#include "core/helios.h"
#include "core/idiom.h"

static void fuse_with_neighbour(struct pipeline *pipeline, struct entry *tail)
{
    struct window *window = &pipeline->window;
    struct entry *head = window_entry(window, tail->sequence - 1);
    if (tail->sequence == window->renamed || head->role != ROLE_ALONE) {
        return;
    }

    struct pairing pairing =
        classify_neighbours(&head->record.instruction, &tail->record.instruction, &pipeline->rules,
                            &pipeline->settings);
    if (pairing.kind == PAIR_IDIOM) {
        idiom_join(pipeline, head, pairing);
    } else if (pairing.kind != PAIR_NONE && tail != pipeline->front_end.awaited_branch) {
        join_pair(head, tail, pairing);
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
        entry->pair_kind = PAIR_NONE;
        entry->operation.unit = entry->record.instruction.unit;
        if (accesses_memory(entry) || pipeline->rules.idioms) {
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
