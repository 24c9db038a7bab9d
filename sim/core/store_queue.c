#include "core/store_queue.h"

/* Two halves, each of which may straddle two granules. */
enum {
    MOST_WRITES_PER_STORE = 4
};

void store_queue_init(struct store_queue *queue, struct arena *arena, uint64_t entries)
{
    uint64_t capacity = ready_ring_capacity(entries);
    *queue = (struct store_queue){
        .stores = ARENA_NEW(arena, struct store, capacity),
        .index_mask = capacity - 1,
        .oldest = 1,
        .uncommitted = 1,
        .unresolved = 1,
        .next = 1,
        .writes = ARENA_NEW(arena, struct write, MOST_WRITES_PER_STORE * capacity),
        .write_mask = MOST_WRITES_PER_STORE * capacity - 1,
        .oldest_write = 1,
        .next_write = 1,
    };

    struct ready_word *words = ready_ring_create(arena, capacity);
    for (uint64_t index = 0; !arena->exhausted && index < capacity; index++) {
        operation_init(&queue->stores[index].data, words, index);
        queue->stores[index].data.unit = UNIT_STORE_DATA;
    }
}

static void forget_waiters(struct store *store)
{
    store->address_waiters = NULL;
    store->data_waiters = NULL;
    store->drain_waiters = NULL;
}

void store_queue_allocate(struct store_queue *queue, struct entry *entry)
{
    entry->store_number = queue->next++;

    struct store *store = store_queue_at(queue, entry->store_number);
    store->data.entry = entry;
    store->address_cycle = NEVER;
    store->data_cycle = NEVER;
    store->violator = NEVER;
    store->first_write = queue->next_write;
    forget_waiters(store);
}

static uint32_t bucket_of(uint64_t address)
{
    return address / GRANULE_BYTES % GRANULE_BUCKETS;
}

static uint32_t last_bucket_of(const struct record *record)
{
    return bucket_of(record->address + record->instruction.access_bytes - 1);
}

static void chain_write(struct store_queue *queue, const struct entry *half, uint32_t bucket)
{
    queue->writes[queue->next_write & queue->write_mask] = (struct write){
        .address = half->record.address,
        .previous = queue->youngest_writes[bucket],
        .store_number = queue->next - 1,
        .sequence = half->sequence,
        .bytes = half->record.instruction.access_bytes,
        .bucket = bucket,
    };
    queue->youngest_writes[bucket] = queue->next_write++;
}

void store_queue_add_write(struct store_queue *queue, const struct entry *half)
{
    const struct record *record = &half->record;
    chain_write(queue, half, bucket_of(record->address));
    if (UNLIKELY(last_bucket_of(record) != bucket_of(record->address))) {
        chain_write(queue, half, last_bucket_of(record));
    }
}

/* The youngest write in the bucket that overlaps the load, or 0. */
static inline uint64_t search_bucket(const struct store_queue *queue, const struct record *load,
                                     uint32_t bucket)
{
    uint64_t number = queue->youngest_writes[bucket];
    while (number >= queue->oldest_write) {
        const struct write *write = &queue->writes[number & queue->write_mask];
        if (load->address - write->address < write->bytes ||
            write->address - load->address < load->instruction.access_bytes) {
            return number;
        }
        number = write->previous;
    }
    return 0;
}

void store_queue_find_conflict(const struct store_queue *queue, struct entry *load)
{
    const struct record *record = &load->record;
    uint64_t number = search_bucket(queue, record, bucket_of(record->address));
    if (UNLIKELY(last_bucket_of(record) != bucket_of(record->address))) {
        number = max_u64(number, search_bucket(queue, record, last_bucket_of(record)));
    }

    load->store_number = queue->next - 1;
    load->conflict_store = 0;
    if (number != 0) {
        const struct write *write = &queue->writes[number & queue->write_mask];
        uint64_t offset = record->address - write->address;
        load->conflict_store = write->store_number;
        load->conflict_covers =
            offset < write->bytes && offset + record->instruction.access_bytes <= write->bytes;
    }
}

void store_queue_release_oldest(struct store_queue *queue)
{
    queue->oldest++;
    queue->oldest_write = queue->oldest < queue->next
                              ? store_queue_at(queue, queue->oldest)->first_write
                              : queue->next_write;
}

/* By instruction and not by entry: a pair may lose its tail and keep its head. */
static void drop_writes(struct store_queue *queue, uint64_t sequence)
{
    while (queue->next_write > queue->oldest_write) {
        const struct write *write = &queue->writes[(queue->next_write - 1) & queue->write_mask];
        if (write->sequence < sequence) {
            return;
        }
        queue->youngest_writes[write->bucket] = write->previous;
        queue->next_write--;
    }
}

void store_queue_squash(struct store_queue *queue, uint64_t sequence)
{
    drop_writes(queue, sequence);
    while (queue->next > queue->uncommitted &&
           store_queue_at(queue, queue->next - 1)->data.entry->sequence >= sequence) {
        queue->next--;
    }
    queue->unresolved = min_u64(queue->unresolved, queue->next);

    for (uint64_t number = queue->oldest; number < queue->next; number++) {
        struct store *store = store_queue_at(queue, number);
        forget_waiters(store);
        if (store->violator >= sequence) {
            store->violator = NEVER;
        }
    }
}
