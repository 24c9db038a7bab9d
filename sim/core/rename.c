/*
 * Rename: takes operations from the decode queue in order, and gives each its queue entries.
 *
 * A serializing instruction runs alone. It waits here until everything older has committed and
 * reached the cache, and everything younger waits here until it has committed.
 */
#include "core/dispatch.h"
#include "core/helios.h"

static inline enum counter find_obstacle(const struct pipeline *pipeline, const struct entry *entry)
{
    const struct settings *settings = &pipeline->settings;
    const struct occupancy *used = &pipeline->used;

    if (UNLIKELY(is_serializing(entry)) && used->rob + store_queue_size(&pipeline->stores) > 0) {
        return COUNTER_STALL_SERIALIZING;
    }
    if (used->rob == settings->rob_entries) {
        return COUNTER_STALL_ROB;
    }
    if (entry_unit(entry) == RISCV_UNIT_LOAD && used->lq == settings->lq_entries) {
        return COUNTER_STALL_LQ;
    }
    if (entry_unit(entry) == RISCV_UNIT_STORE &&
        store_queue_size(&pipeline->stores) == settings->sq_entries) {
        return COUNTER_STALL_SQ;
    }
    return used->iq == settings->iq_entries ? COUNTER_STALL_IQ : COUNTER_NONE;
}

/* Places one instruction, alone or half of a pair, in the order of memory accesses. */
static inline void order_access(struct pipeline *pipeline, struct entry *half)
{
    if (entry_unit(half) == RISCV_UNIT_LOAD) {
        store_queue_find_conflict(&pipeline->stores, half);
    } else {
        store_queue_add_write(&pipeline->stores, half);
    }
}

static inline void take_memory_entry(struct pipeline *pipeline, struct entry *entry)
{
    if (entry_unit(entry) == RISCV_UNIT_LOAD) {
        pipeline->used.lq++;
        pipeline->counters[COUNTER_LQ_WRITES]++;
    } else {
        store_queue_allocate(&pipeline->stores, entry);
        pipeline->counters[COUNTER_SQ_WRITES]++;
    }
}

/* These three return the last instruction that they took. */
static inline struct entry *rename_access(struct pipeline *pipeline, struct entry *entry)
{
    take_memory_entry(pipeline, entry);
    order_access(pipeline, entry);
    dispatch_access(pipeline, entry);
    if (entry->role != ROLE_HEAD) {
        return entry;
    }

    entry->following->rename_cycle = pipeline->cycle;
    order_access(pipeline, entry->following);
    return entry->following;
}

__attribute__((noinline)) static struct entry *rename_idiom(struct pipeline *pipeline,
                                                            struct entry *head)
{
    struct entry *tail = head->following;
    tail->rename_cycle = pipeline->cycle;
    if (accesses_memory(head)) {
        take_memory_entry(pipeline, head);
        order_access(pipeline, accesses_memory(tail) ? tail : head);
    }
    dispatch_idiom(pipeline, head);
    return tail;
}

static inline struct entry *rename_operation(struct pipeline *pipeline, struct entry *entry)
{
    pipeline->used.rob++;
    pipeline->used.iq++;
    entry->done_cycle = NEVER;
    entry->waiters = NULL;

    if (UNLIKELY(is_idiom(entry))) {
        return rename_idiom(pipeline, entry);
    }
    if (accesses_memory(entry)) {
        return rename_access(pipeline, entry);
    }
    dispatch_computation(pipeline, entry);
    return entry;
}

/* Renames the operation at `*next` and moves on, or tells why it cannot. */
static inline enum counter fill_slot(struct pipeline *pipeline, struct entry **next)
{
    struct entry *entry = *next;
    bool concerns_helios = pipeline->helios.open_mask != 0 || entry->role == ROLE_DISTANT_HEAD;
    if (UNLIKELY(concerns_helios)) {
        helios_screen(pipeline, entry);
    }

    bool only_completes_pair = concerns_helios && entry->role == ROLE_DISTANT_TAIL;
    enum counter obstacle = only_completes_pair ? COUNTER_NONE : find_obstacle(pipeline, entry);
    if (obstacle != COUNTER_NONE) {
        return obstacle;
    }

    entry->rename_cycle = pipeline->cycle;
    if (UNLIKELY(concerns_helios)) {
        helios_track(pipeline, entry);
    }
    if (only_completes_pair) {
        order_access(pipeline, entry);
        dispatch_distant_tail(pipeline, entry);
    } else {
        entry = rename_operation(pipeline, entry);
    }
    *next = entry->following;
    return COUNTER_NONE;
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
    bool behind_access = window->committed == window->renamed ||
                         accesses_memory(window_entry(window, window->committed));
    bool queue_full = stall == COUNTER_STALL_LQ || stall == COUNTER_STALL_SQ;
    return queue_full || behind_access ? COUNTER_SLOTS_MEMORY : COUNTER_SLOTS_CORE;
}

/* Fills up to `slots` slots, and returns how many. */
static uint64_t fill_slots(struct pipeline *pipeline, uint64_t slots, enum counter *stall)
{
    struct entry *first = window_entry(&pipeline->window, pipeline->window.renamed);
    struct entry *next = first;

    uint64_t filled = 0;
    for (; filled < slots; filled++) {
        const struct entry *entry = next;
        enum counter obstacle = fill_slot(pipeline, &next);
        if (obstacle != COUNTER_NONE) {
            *stall = obstacle;
            break;
        }
        if (UNLIKELY(is_serializing(entry))) {
            pipeline->serializer = entry->sequence;
            *stall = filled + 1 < slots ? COUNTER_STALL_SERIALIZING : *stall;
            slots = filled + 1;
        }
    }

    pipeline->window.renamed += window_distance(&pipeline->window, first, next);
    pipeline->used.decode_queue -= filled;
    return filled;
}

uint64_t rename_stage(struct pipeline *pipeline)
{
    uint64_t width = pipeline->settings.rename_width;
    uint64_t slots = min_u64(width, pipeline->used.decode_queue);
    enum counter stall = slots < width ? COUNTER_STALL_FRONT_END : COUNTER_NONE;

    uint64_t filled = 0;
    if (slots > 0 && UNLIKELY(pipeline->serializer >= pipeline->window.committed)) {
        stall = COUNTER_STALL_SERIALIZING;
    } else if (slots > 0) {
        filled = fill_slots(pipeline, slots, &stall);
    }

    pipeline->rename_stall = stall;
    pipeline->lost_slots_cause =
        stall == COUNTER_NONE ? COUNTER_NONE : blame_for_lost_slots(pipeline, stall);
    return filled;
}
