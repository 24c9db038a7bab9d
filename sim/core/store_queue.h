/*
 * Stores from rename until they are written to the cache, numbered from 1 in program order.
 *
 * Hardware searches the queue when a load executes. The model finds the same store ahead of time,
 * through an index of the bytes that each store writes, but acts on it only as hardware could:
 * once both addresses are known.
 */
#ifndef CORE_STORE_QUEUE_H
#define CORE_STORE_QUEUE_H

#include "core/window.h"
#include "support/arena.h"

enum {
    GRANULE_BYTES = 8,
    GRANULE_BUCKETS = 1024
};

struct store {
    struct operation data;
    uint64_t address_cycle;  /* From when its address is known; NEVER until that issues. */
    uint64_t data_cycle;     /* Likewise. */
    uint64_t writable_cycle; /* After commit: from when the cache holds its lines. */
    uint64_t violator;       /* The oldest load that ran ahead of it wrongly, or NEVER. */
    uint64_t first_write;
    unsigned writes_left; /* After commit: one for each line. */

    struct link *address_waiters; /* For its address and all older ones. */
    struct link *data_waiters;
    struct link *drain_waiters;
};

/* One store instruction's bytes, chained to earlier ones in the same bucket. */
struct write {
    uint64_t address;
    uint64_t previous;
    uint64_t store_number;
    uint64_t sequence;
    uint32_t bytes;
    uint32_t bucket;
};

/* oldest <= uncommitted <= unresolved <= next */
struct store_queue {
    struct store *stores;
    uint64_t index_mask;
    uint64_t oldest;
    uint64_t uncommitted;
    uint64_t unresolved; /* The oldest store whose address has not issued. */
    uint64_t next;

    struct write *writes;
    uint64_t write_mask;
    uint64_t oldest_write;
    uint64_t next_write;
    uint64_t youngest_writes[GRANULE_BUCKETS];
};

static inline struct store *store_queue_at(const struct store_queue *queue, uint64_t number)
{
    return &queue->stores[number & queue->index_mask];
}

static inline uint64_t store_queue_size(const struct store_queue *queue)
{
    return queue->next - queue->oldest;
}

/* The caller checks the arena for exhaustion. */
void store_queue_init(struct store_queue *queue, struct arena *arena, uint64_t entries);

/* Gives a store or a store pair's head its entry. */
void store_queue_allocate(struct store_queue *queue, struct entry *entry);

/* Adds the bytes of one store instruction to the youngest entry. */
void store_queue_add_write(struct store_queue *queue, const struct entry *half);

/* Tells a load which of the stores now in the queue is the youngest to overlap it. */
void store_queue_find_conflict(const struct store_queue *queue, struct entry *load);

void store_queue_release_oldest(struct store_queue *queue);

/* Drops the stores from `sequence` on, and forgets every waiting load. */
void store_queue_squash(struct store_queue *queue, uint64_t sequence);

#endif
