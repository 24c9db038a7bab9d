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

static void dispatch_store(struct pipeline *pipeline, struct entry *entry, const struct entry *tail)
{
    struct store *store = store_queue_at(&pipeline->stores, entry->store_number);
    store->data.age = pipeline->scheduler.next_age++;

    if (store->address_cycle == NEVER) {
        begin_operation(pipeline, &entry->operation, entry, RISCV_UNIT_STORE);
        add_source(pipeline, &entry->operation, entry->record.instruction.source1);
        schedule(pipeline, &entry->operation);
    }

    if (store->data_cycle == NEVER) {
        begin_operation(pipeline, &store->data, entry, UNIT_STORE_DATA);
        add_source(pipeline, &store->data, entry->record.instruction.source2);
        if (tail) {
            add_source(pipeline, &store->data, tail->record.instruction.source2);
        }
        schedule(pipeline, &store->data);
    }
}

static void dispatch_load(struct pipeline *pipeline, struct entry *entry)
{
    struct operation *operation = &entry->operation;
    begin_operation(pipeline, operation, entry, RISCV_UNIT_LOAD);
    add_source(pipeline, operation, entry->record.instruction.source1);
    operation->awaits_store_addresses =
        dependence_is_predicted(&pipeline->dependences, entry->record.pc);
    schedule(pipeline, operation);
}

static void dispatch_computation(struct pipeline *pipeline, struct entry *entry)
{
    const struct riscv_instruction *instruction = &entry->record.instruction;
    struct operation *operation = &entry->operation;
    begin_operation(pipeline, operation, entry, instruction->unit);
    add_source(pipeline, operation, instruction->source1);
    add_source(pipeline, operation, instruction->source2);
    add_source(pipeline, operation, instruction->source3);
    schedule(pipeline, operation);
}

void dispatch(struct pipeline *pipeline, struct entry *entry)
{
    const struct entry *tail = window_tail(&pipeline->window, entry);
    entry->operation.age = pipeline->scheduler.next_age++;
    entry->waiters = NULL;
    pipeline->used.rob++;
    pipeline->used.lq += entry_unit(entry) == RISCV_UNIT_LOAD;

    if (entry->done_cycle == NEVER) {
        pipeline->used.iq++;
        if (entry_unit(entry) == RISCV_UNIT_LOAD) {
            dispatch_load(pipeline, entry);
        } else if (entry_unit(entry) == RISCV_UNIT_STORE) {
            dispatch_store(pipeline, entry, tail);
        } else {
            dispatch_computation(pipeline, entry);
        }
    }

    pipeline->producers[entry->record.instruction.destination] = entry->sequence;
    if (tail) {
        pipeline->producers[tail->record.instruction.destination] = entry->sequence;
    }
}
