/*
 * Rename: takes operations from the decode queue in order, and gives each its queue entries.
 *
 * A serializing instruction runs alone. It waits here until everything older has committed and
 * reached the cache, and everything younger waits here until it has committed.
 */
#include "core/state.h"

static bool is_serializing(const struct entry *entry)
{
    return entry_unit(entry) >= RISCV_UNIT_ATOMIC;
}

static enum counter find_obstacle(const struct pipeline *pipeline, const struct entry *entry)
{
    const struct settings *settings = &pipeline->settings;
    const struct occupancy *used = &pipeline->used;
    uint64_t stores = store_queue_size(&pipeline->stores);

    if (pipeline->serializer >= pipeline->window.committed ||
        (is_serializing(entry) && used->rob + stores > 0)) {
        return COUNTER_STALL_SERIALIZING;
    }
    if (used->rob == settings->rob_entries) {
        return COUNTER_STALL_ROB;
    }
    if (entry_unit(entry) == RISCV_UNIT_LOAD && used->lq == settings->lq_entries) {
        return COUNTER_STALL_LQ;
    }
    if (entry_unit(entry) == RISCV_UNIT_STORE && stores == settings->sq_entries) {
        return COUNTER_STALL_SQ;
    }
    return used->iq == settings->iq_entries ? COUNTER_STALL_IQ : COUNTER_NONE;
}

/* Places one instruction, alone or half of a pair, in the order of memory accesses. */
static void order_access(struct pipeline *pipeline, struct entry *half)
{
    if (entry_unit(half) == RISCV_UNIT_LOAD) {
        store_queue_find_conflict(&pipeline->stores, half);
    } else if (entry_unit(half) == RISCV_UNIT_STORE) {
        store_queue_add_write(&pipeline->stores, &half->record);
    }
}

static void rename_one(struct pipeline *pipeline, struct entry *entry)
{
    struct entry *tail = window_tail(&pipeline->window, entry);
    pipeline->window.renamed += tail ? 2 : 1;
    pipeline->used.decode_queue--;

    if (entry_unit(entry) == RISCV_UNIT_STORE) {
        store_queue_allocate(&pipeline->stores, entry);
    } else if (is_serializing(entry)) {
        pipeline->serializer = entry->sequence;
    }
    order_access(pipeline, entry);
    if (tail) {
        order_access(pipeline, tail);
    }

    entry->done_cycle = NEVER;
    dispatch(pipeline, entry);
}

bool rename_stage(struct pipeline *pipeline)
{
    const struct window *window = &pipeline->window;
    uint64_t first = window->renamed;
    enum counter stall = COUNTER_NONE;

    for (uint64_t slot = 0; slot < pipeline->settings.rename_width; slot++) {
        struct entry *entry = window_entry(window, window->renamed);
        stall = window->renamed == window->decoded ? COUNTER_STALL_FRONT_END
                                                   : find_obstacle(pipeline, entry);
        if (stall != COUNTER_NONE) {
            break;
        }
        rename_one(pipeline, entry);
    }

    pipeline->rename_stall = stall;
    return window->renamed != first;
}
