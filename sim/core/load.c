/*
 * A load that issues searches the store queue and reads the data cache.
 *
 * Each half of a pair may take its bytes from a different place, but if either must wait, both do.
 */
#include "core/helios.h"
#include "core/memory.h"
#include "core/wakeup.h"
#include "riscv/opcodes.h"

enum source {
    SOURCE_CACHE,
    SOURCE_STORE,   /* A store forwards every byte. */
    SOURCE_STALE,   /* The cache, wrongly: the store's address is not known yet. */
    SOURCE_BLOCKED, /* The store lacks its data, or holds only some of the bytes. */
};

static struct store *conflict_of(const struct pipeline *pipeline, const struct entry *half)
{
    return store_queue_at(&pipeline->stores, half->conflict_store);
}

static enum source find_source(const struct pipeline *pipeline, const struct entry *half)
{
    if (LIKELY(half->conflict_store < pipeline->stores.oldest)) {
        return SOURCE_CACHE;
    }

    const struct store *store = conflict_of(pipeline, half);
    if (store->address_cycle > pipeline->cycle) {
        return SOURCE_STALE;
    }
    return half->conflict_covers && store->data_cycle <= pipeline->cycle ? SOURCE_STORE
                                                                         : SOURCE_BLOCKED;
}

/* The load issues again when the store that blocks `half` has its data, or has left the queue. */
static void replay_later(struct pipeline *pipeline, struct entry *load, const struct entry *half)
{
    struct store *store = conflict_of(pipeline, half);
    struct operation *operation = &load->operation;
    pipeline->counters[COUNTER_LOAD_REPLAYS]++;

    begin_waiting(operation, pipeline->cycle + 1);
    if (!half->conflict_covers) {
        wait_in(operation, &store->drain_waiters);
    } else if (store->data_cycle == NEVER) {
        wait_in(operation, &store->data_waiters);
    } else {
        wheel_insert(&pipeline->wheel, operation, pipeline->cycle);
    }
}

/*
 * The mistake comes to light when the store's address issues, which may be in this very cycle. A
 * distant tail is flushed without its head, because the store may lie between them.
 */
static void note_violation(struct pipeline *pipeline, const struct entry *load,
                           const struct entry *half)
{
    struct store *store = conflict_of(pipeline, half);
    uint64_t sequence = half->role == ROLE_DISTANT_TAIL ? half->sequence : load->sequence;
    if (store->address_cycle == NEVER) {
        store->violator = min_u64(store->violator, sequence);
    } else {
        report_violation(pipeline, sequence);
    }
}

static void take_from(struct pipeline *pipeline, const struct entry *load, const struct entry *half,
                      enum source source)
{
    if (source == SOURCE_STORE) {
        pipeline->counters[COUNTER_FORWARDED_LOADS]++;
        pipeline->counters[COUNTER_SQ_READS]++;
    } else if (source == SOURCE_STALE) {
        note_violation(pipeline, load, half);
    }
}

/* Only a load that was told to wait learns here. The others learn by being flushed. */
static void review_waiting(struct pipeline *pipeline, const struct entry *load,
                           const struct entry *tail)
{
    bool met_a_store = load->conflict_store != 0;
    if (tail && tail->role == ROLE_TAIL) {
        met_a_store |= tail->conflict_store != 0;
    } else if (tail) {
        dependence_train(&pipeline->dependences, tail->record.pc, tail->conflict_store != 0);
    }
    dependence_train(&pipeline->dependences, load->record.pc, met_a_store);
}

/* A second line costs a second access, on the same port in the next cycle. */
static uint64_t take_port_for_lines(struct pipeline *pipeline, struct line_range lines,
                                    uint64_t port)
{
    pipeline->counters[COUNTER_L1D_READS]++;
    if (LIKELY(lines.first == lines.last)) {
        return pipeline->cycle;
    }

    pipeline->counters[COUNTER_L1D_READS]++;
    pipeline->counters[COUNTER_SPLIT_ACCESSES]++;
    pipeline->ports.reserved |= port;
    return pipeline->cycle + 1;
}

static uint64_t read_cache(struct pipeline *pipeline, const struct entry *load,
                           struct line_range lines)
{
    struct hierarchy *caches = &pipeline->caches;
    uint64_t arrival = cache_access(&caches->l1d, lines.first, pipeline->cycle);
    if (UNLIKELY(lines.last != lines.first)) {
        arrival = max_u64(arrival, cache_access(&caches->l1d, lines.last, pipeline->cycle + 1));
    }

    hierarchy_observe(caches, load->record.pc, load->record.address, pipeline->cycle);
    return arrival + caches->l1d.latency_cycles;
}

void issue_load(struct pipeline *pipeline, struct entry *load, uint64_t port)
{
    pipeline->counters[COUNTER_SQ_SEARCHES]++;
    if (load->role != ROLE_ALONE && is_predicted(load)) {
        helios_verify_span(pipeline, load);
    }

    const struct entry *head = first_access(load);
    const struct entry *tail = second_access(&pipeline->window, load);
    enum source head_source = find_source(pipeline, head);
    enum source tail_source = tail ? find_source(pipeline, tail) : head_source;
    if (UNLIKELY(head_source == SOURCE_BLOCKED || tail_source == SOURCE_BLOCKED)) {
        replay_later(pipeline, load, head_source == SOURCE_BLOCKED ? head : tail);
        return;
    }

    take_from(pipeline, load, head, head_source);
    if (tail) {
        take_from(pipeline, load, tail, tail_source);
    }
    if (UNLIKELY(load->awaits_store_addresses)) {
        review_waiting(pipeline, head, tail);
    }

    /* The cache is read alongside the search, but a forwarded load does not wait for it. */
    struct line_range lines = lines_of(pipeline, head);
    uint64_t last_access_cycle = take_port_for_lines(pipeline, lines, port);
    uint64_t done_cycle = 0;
    if (head_source == SOURCE_STORE || tail_source == SOURCE_STORE) {
        done_cycle = last_access_cycle + pipeline->settings.forward_cycles;
    }
    if (head_source != SOURCE_STORE || tail_source != SOURCE_STORE) {
        done_cycle = max_u64(done_cycle, read_cache(pipeline, head, lines));
    }
    complete(pipeline, load, done_cycle);
}

/*
 * An atomic is serializing, so the store queue is empty. It reads its line, and writes it unless it
 * only reserves. No record tells that a store-conditional failed, so that one writes too.
 */
void issue_atomic(struct pipeline *pipeline, struct entry *atomic)
{
    uint8_t opcode = atomic->record.instruction.opcode;
    pipeline->counters[COUNTER_L1D_READS]++;
    pipeline->counters[COUNTER_L1D_WRITES] += opcode != RISCV_OP_LR_W && opcode != RISCV_OP_LR_D;
    complete(pipeline, atomic, read_cache(pipeline, atomic, lines_of(pipeline, atomic)));
}

/*
 * A prefetch looks its line up as a load does, and requests it if it is absent. It is done once it
 * has a miss register, so no more fills are ever pending than the core can keep track of.
 */
void issue_prefetch(struct pipeline *pipeline, struct entry *prefetch)
{
    struct cache *cache = &pipeline->caches.l1d;
    uint64_t line = hierarchy_line(&pipeline->caches, prefetch->record.address);
    uint64_t start_cycle = pipeline->cycle;

    pipeline->counters[COUNTER_PREFETCHES_ISSUED]++;
    if (!prefetches_data(&prefetch->record)) {
        pipeline->counters[COUNTER_PREFETCHES_DROPPED]++;
    } else {
        pipeline->counters[COUNTER_L1D_READS]++;
        pipeline->counters[COUNTER_PREFETCHES_FILLS] += cache_request(cache, line, &start_cycle);
    }
    complete(pipeline, prefetch, start_cycle + 1);
}
