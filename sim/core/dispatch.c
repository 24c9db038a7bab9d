/*
 * Dispatch: links a renamed instruction to the producers of its sources, and starts its wait.
 *
 * A pair is one operation. It waits for the sources of both halves, and produces both results.
 */
#include "core/wakeup.h"

static void begin_operation(struct pipeline *pipeline, struct operation *operation,
                            struct entry *entry, uint8_t unit)
{
    operation->entry = entry;
    operation->ready_cycle = pipeline->cycle + 1;
    operation->producer_count = 0;
    operation->unit = unit;
    operation->awaits_store_addresses = false;
}

static void add_source(struct pipeline *pipeline, struct operation *operation, uint8_t source)
{
    uint64_t producer = pipeline->producers[source];
    if (producer >= pipeline->window.committed) {
        operation->producers[operation->producer_count++] = producer;
    }
}

static struct store *store_of(const struct pipeline *pipeline, const struct entry *entry)
{
    return store_queue_at(&pipeline->stores, entry->store_number);
}

/* Adds what one half of an access needs to the operations of its head, which may be itself. */
static void add_half(struct pipeline *pipeline, struct entry *head, const struct entry *half)
{
    const struct riscv_instruction *instruction = &half->record.instruction;
    add_source(pipeline, &head->operation, instruction->source1);
    if (instruction->unit == RISCV_UNIT_STORE) {
        add_source(pipeline, &store_of(pipeline, head)->data, instruction->source2);
    } else if (half->role != ROLE_TAIL) {
        head->operation.awaits_store_addresses |=
            dependence_is_predicted(&pipeline->dependences, half->record.pc);
    }
}

static void schedule_access(struct pipeline *pipeline, struct entry *entry)
{
    if (entry_unit(entry) == RISCV_UNIT_LOAD) {
        schedule(pipeline, &entry->operation);
        return;
    }

    /* After a flush, one part of a store may have issued already. */
    struct store *store = store_of(pipeline, entry);
    if (store->address_cycle == NEVER) {
        schedule(pipeline, &entry->operation);
    }
    if (store->data_cycle == NEVER) {
        schedule(pipeline, &store->data);
    }
}

void dispatch_release(struct pipeline *pipeline, struct entry *head)
{
    head->operation.ready_cycle = pipeline->cycle + 1;
    if (entry_unit(head) == RISCV_UNIT_STORE) {
        store_of(pipeline, head)->data.ready_cycle = pipeline->cycle + 1;
    }
    schedule_access(pipeline, head);
}

static void start_access(struct pipeline *pipeline, struct entry *entry)
{
    if (entry_unit(entry) == RISCV_UNIT_STORE) {
        struct operation *data = &store_of(pipeline, entry)->data;
        begin_operation(pipeline, data, entry, UNIT_STORE_DATA);
        data->age = pipeline->scheduler.next_age++;
    }

    add_half(pipeline, entry, entry);
    if (entry->role == ROLE_HEAD) {
        add_half(pipeline, entry, window_tail(&pipeline->window, entry));
    }
    if (entry->role != ROLE_DISTANT_HEAD) {
        schedule_access(pipeline, entry);
    }
}

static void start(struct pipeline *pipeline, struct entry *entry)
{
    const struct riscv_instruction *instruction = &entry->record.instruction;
    struct operation *operation = &entry->operation;
    pipeline->used.iq++;
    begin_operation(pipeline, operation, entry, instruction->unit);

    if (is_plain_access(instruction)) {
        start_access(pipeline, entry);
        return;
    }
    add_source(pipeline, operation, instruction->source1);
    add_source(pipeline, operation, instruction->source2);
    add_source(pipeline, operation, instruction->source3);
    schedule(pipeline, operation);
}

static void define_result(struct pipeline *pipeline, const struct entry *half, uint64_t producer)
{
    pipeline->producers[half->record.instruction.destination] = producer;
}

static void dispatch_distant_tail(struct pipeline *pipeline, const struct entry *tail)
{
    /* After a flush the head may have issued, or even committed. */
    uint64_t head_sequence = tail->sequence - tail->pair_distance;
    struct entry *head = window_entry(&pipeline->window, head_sequence);
    if (head_sequence >= pipeline->window.committed && head->done_cycle == NEVER) {
        add_half(pipeline, head, tail);
        dispatch_release(pipeline, head);
    }
    define_result(pipeline, tail, head_sequence);
}

void dispatch(struct pipeline *pipeline, struct entry *entry)
{
    if (entry->role == ROLE_DISTANT_TAIL) {
        dispatch_distant_tail(pipeline, entry);
        return;
    }

    entry->operation.age = pipeline->scheduler.next_age++;
    entry->waiters = NULL;
    pipeline->used.rob++;
    pipeline->used.lq += entry_unit(entry) == RISCV_UNIT_LOAD;
    if (entry->done_cycle == NEVER) {
        start(pipeline, entry);
    }

    define_result(pipeline, entry, entry->sequence);
    if (entry->role == ROLE_HEAD) {
        define_result(pipeline, window_tail(&pipeline->window, entry), entry->sequence);
    }
}
