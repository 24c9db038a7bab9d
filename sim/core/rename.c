/*
 * Rename: takes operations from the decode queue in order, and gives each its queue entries.
 *
 * A serializing instruction runs alone. It waits here until everything older has committed and
 * reached the cache, and everything younger waits here until it has committed.
 */
#include "core/helios.h"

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
        store_queue_add_write(&pipeline->stores, half);
    }
}

static void allocate_entries(struct pipeline *pipeline, struct entry *entry)
{
    if (entry_unit(entry) == RISCV_UNIT_LOAD) {
        pipeline->counters[COUNTER_LQ_WRITES]++;
    } else if (entry_unit(entry) == RISCV_UNIT_STORE) {
        pipeline->counters[COUNTER_SQ_WRITES]++;
        store_queue_allocate(&pipeline->stores, entry);
    } else if (is_serializing(entry)) {
        pipeline->serializer = entry->sequence;
    }
}

static void rename_one(struct pipeline *pipeline, struct entry *entry)
{
    pipeline->window.renamed++;
    pipeline->used.decode_queue--;
    entry->rename_cycle = pipeline->cycle;
    entry->done_cycle = NEVER;

    if (entry->role != ROLE_DISTANT_TAIL) {
        allocate_entries(pipeline, entry);
    }
    order_access(pipeline, entry);
    if (entry->role == ROLE_HEAD) {
        struct entry *tail = window_entry(&pipeline->window, pipeline->window.renamed++);
        tail->rename_cycle = pipeline->cycle;
        order_access(pipeline, tail);
    }
    dispatch(pipeline, entry);
}

/* Renames the next operation, or tells why it cannot. */
static enum counter fill_slot(struct pipeline *pipeline)
{
    const struct window *window = &pipeline->window;
    if (window->renamed == window->decoded) {
        return COUNTER_STALL_FRONT_END;
    }

    struct entry *entry = window_entry(window, window->renamed);
    bool concerns_helios = pipeline->helios.open_mask != 0 || entry->role == ROLE_DISTANT_HEAD;
    if (concerns_helios) {
        helios_screen(pipeline, entry);
    }

    enum counter obstacle =
        entry->role == ROLE_DISTANT_TAIL ? COUNTER_NONE : find_obstacle(pipeline, entry);
    if (obstacle == COUNTER_NONE) {
        if (concerns_helios) {
            helios_track(pipeline, entry);
        }
        rename_one(pipeline, entry);
    }
    return obstacle;
}

static enum counter blame_for_lost_slots(const struct pipeline *pipeline, enum counter stall)
{
    const struct window *window = &pipeline->window;
    if (stall == COUNTER_STALL_FRONT_END) {
        const uint64_t *restarts = pipeline->front_end.restarts;
        bool recovering = window->renamed == restarts[0] || window->renamed == restarts[1];
        return recovering ? COUNTER_SLOTS_RECOVERING : COUNTER_SLOTS_FRONT_END;
    }

    /* With nothing left to commit, only stores on their way to the cache can hold rename up. */
    bool behind_access =
        window->committed == window->renamed ||
        is_plain_access(&window_entry(window, window->committed)->record.instruction);
    bool queue_full = stall == COUNTER_STALL_LQ || stall == COUNTER_STALL_SQ;
    return queue_full || behind_access ? COUNTER_SLOTS_MEMORY : COUNTER_SLOTS_CORE;
}

uint64_t rename_stage(struct pipeline *pipeline)
{
    for (uint64_t slot = 0; slot < pipeline->settings.rename_width; slot++) {
        enum counter stall = fill_slot(pipeline);
        if (stall != COUNTER_NONE) {
            pipeline->rename_stall = stall;
            pipeline->lost_slots_cause = blame_for_lost_slots(pipeline, stall);
            return slot;
        }
    }

    pipeline->rename_stall = COUNTER_NONE;
    pipeline->lost_slots_cause = COUNTER_NONE;
    return pipeline->settings.rename_width;
}
