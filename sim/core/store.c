/*
 * A store's life after rename. Its address and its data issue separately, and each is in the store
 * queue one cycle later. At commit it requests its lines, so that the misses of several stores
 * overlap. The queue then writes to the cache in program order.
 */
#include "core/memory.h"
#include "core/wakeup.h"

static void complete_if_whole(struct pipeline *pipeline, struct entry *entry,
                              const struct store *store)
{
    if (store->address_cycle != NEVER && store->data_cycle != NEVER) {
        complete(pipeline, entry, pipeline->cycle + 1);
    }
}

/* Wakes the loads that no longer have an unknown address before them. */
static void pass_resolved_stores(struct pipeline *pipeline)
{
    struct store_queue *queue = &pipeline->stores;
    while (queue->unresolved < queue->next) {
        struct store *store = store_queue_at(queue, queue->unresolved);
        if (store->address_cycle == NEVER) {
            return;
        }
        queue->unresolved++;
        wake(pipeline, &store->address_waiters, pipeline->cycle + 1);
    }
}

void issue_store_address(struct pipeline *pipeline, struct entry *entry)
{
    struct store *store = store_queue_at(&pipeline->stores, entry->store_number);
    store->address_cycle = pipeline->cycle + 1;
    pipeline->counters[COUNTER_LQ_SEARCHES]++;
    if (UNLIKELY(store->violator != NEVER)) {
        report_violation(pipeline, store->violator);
    }

    pass_resolved_stores(pipeline);
    complete_if_whole(pipeline, entry, store);
}

void issue_store_data(struct pipeline *pipeline, struct entry *entry)
{
    struct store *store = store_queue_at(&pipeline->stores, entry->store_number);
    store->data_cycle = pipeline->cycle + 1;

    wake(pipeline, &store->data_waiters, store->data_cycle);
    complete_if_whole(pipeline, entry, store);
}

void commit_store(struct pipeline *pipeline, const struct entry *entry)
{
    struct hierarchy *caches = &pipeline->caches;
    struct store *store = store_queue_at(&pipeline->stores, pipeline->stores.uncommitted++);
    struct line_range lines = lines_of(pipeline, entry);

    store->writes_left = 1;
    store->writable_cycle = cache_access(&caches->l1d, lines.first, pipeline->cycle);
    if (UNLIKELY(lines.last != lines.first)) {
        uint64_t arrival = cache_access(&caches->l1d, lines.last, pipeline->cycle);
        store->writes_left = 2;
        store->writable_cycle = max_u64(store->writable_cycle, arrival);
        pipeline->counters[COUNTER_SPLIT_ACCESSES]++;
    }

    pipeline->counters[COUNTER_L1D_WRITES] += store->writes_left;
    hierarchy_observe(caches, entry->record.pc, entry->record.address, pipeline->cycle);
}

bool write_stage(struct pipeline *pipeline)
{
    struct store_queue *queue = &pipeline->stores;
    uint64_t writes = 0;

    for (; queue->oldest < queue->uncommitted && writes < pipeline->settings.l1d_write_ports;
         writes++) {
        struct store *store = store_queue_at(queue, queue->oldest);
        if (store->writable_cycle > pipeline->cycle) {
            break;
        }
        if (--store->writes_left == 0) {
            store_queue_release_oldest(queue);
            pipeline->counters[COUNTER_SQ_READS]++;
            wake(pipeline, &store->drain_waiters, pipeline->cycle + 1);
        }
    }
    return writes > 0;
}
