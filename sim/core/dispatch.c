#include "core/dispatch.h"

#include "core/idiom.h"

static struct store *store_of(const struct pipeline *pipeline, const struct entry *entry)
{
    return store_queue_at(&pipeline->stores, entry->store_number);
}

static struct entry *base_producer(const struct pipeline *pipeline, const struct entry *half)
{
    return pipeline->producers[half->record.instruction.source1];
}

static struct entry *data_producer(const struct pipeline *pipeline, const struct entry *half)
{
    return pipeline->producers[half->record.instruction.source2];
}

/*
 * A distant head lacks its tail as well, which takes no link. The tail's own source takes the last
 * link, since the head's may have been woken by then.
 */
static void hold(struct operation *operation)
{
    operation->lacking++;
}

static void release(struct pipeline *pipeline, struct operation *operation, struct entry *producer)
{
    operation->ready_cycle = max_u64(operation->ready_cycle, pipeline->cycle + 1);
    if (producer->done_cycle == NEVER) {
        link_into(&operation->links[MOST_LINKS - 1], &producer->waiters);
        return;
    }

    /* Nothing else may move in this cycle, and only the wheel keeps the next from being skipped. */
    operation->ready_cycle = max_u64(operation->ready_cycle, producer->done_cycle);
    if (--operation->lacking == 0) {
        wheel_insert(&pipeline->wheel, operation, pipeline->cycle);
    }
}

static void schedule_with_lead(struct pipeline *pipeline, struct operation *operation,
                               uint16_t lead_cycles)
{
    operation->lead_cycles = lead_cycles;
    operation->ready_cycle += operation->lacking == 0 ? lead_cycles : 0;
    schedule(pipeline, operation);
}

static inline bool has_stated_latency(const struct pipeline *pipeline, const struct entry *head)
{
    return head->rule != RULE_NONE && pipeline->rules.rules[head->rule].latency_cycles != 0;
}

static inline void hold_or_schedule(struct pipeline *pipeline, const struct entry *entry,
                                    struct operation *operation)
{
    if (entry->role == ROLE_DISTANT_HEAD) {
        hold(operation);
    } else if (UNLIKELY(entry->role == ROLE_HEAD && has_stated_latency(pipeline, entry))) {
        schedule_with_lead(pipeline, operation, cycles_beside_access(pipeline, entry));
    } else {
        schedule(pipeline, operation);
    }
}

/* Rename has made sure that no store lies between a pair's halves if either expects one. */
static inline bool expects_a_store(const struct pipeline *pipeline, const struct entry *load)
{
    const struct dependence_predictor *dependences = &pipeline->dependences;
    return dependence_is_predicted(dependences, load->record.pc) ||
           (load->role == ROLE_DISTANT_HEAD &&
            dependence_is_predicted(dependences, window_tail(&pipeline->window, load)->record.pc));
}

/* `access` is the load itself, or the half of an idiom that loads. */
static inline void await_older_stores(struct pipeline *pipeline, struct entry *load,
                                      const struct entry *access)
{
    load->awaits_store_addresses = expects_a_store(pipeline, access);
    if (load->awaits_store_addresses && access->store_number >= pipeline->stores.unresolved) {
        wait_in(&load->operation, &store_of(pipeline, access)->address_waiters);
    }
}

static inline void dispatch_load(struct pipeline *pipeline, struct entry *load)
{
    struct operation *operation = &load->operation;
    await_result(operation, base_producer(pipeline, load));
    if (load->role == ROLE_HEAD && load->pair_kind == PAIR_DBR) {
        await_result(operation, base_producer(pipeline, load->following));
    }

    await_older_stores(pipeline, load, load);
    hold_or_schedule(pipeline, load, operation);

    define_result(pipeline, load, load);
    if (load->role == ROLE_HEAD) {
        define_result(pipeline, load->following, load);
    }
}

/* After a flush, one part of a store may have issued already. */
static inline void dispatch_store(struct pipeline *pipeline, struct entry *entry)
{
    struct store *store = store_of(pipeline, entry);
    if (store->address_cycle == NEVER) {
        await_result(&entry->operation, base_producer(pipeline, entry));
        hold_or_schedule(pipeline, entry, &entry->operation);
    }

    if (store->data_cycle == NEVER) {
        begin_waiting(&store->data, pipeline->cycle + 1);
        await_result(&store->data, data_producer(pipeline, entry));
        if (entry->role == ROLE_HEAD) {
            await_result(&store->data, data_producer(pipeline, entry->following));
        }
        hold_or_schedule(pipeline, entry, &store->data);
    }
}

void dispatch_access(struct pipeline *pipeline, struct entry *entry)
{
    begin_waiting(&entry->operation, pipeline->cycle + 1);
    if (entry_unit(entry) == RISCV_UNIT_LOAD) {
        dispatch_load(pipeline, entry);
    } else {
        dispatch_store(pipeline, entry);
    }
}

static void await_registers(struct pipeline *pipeline, struct operation *operation,
                            uint64_t registers)
{
    begin_waiting(operation, pipeline->cycle + 1);
    for (; registers != 0; registers &= registers - 1) {
        await_result(operation, pipeline->producers[__builtin_ctzll(registers)]);
    }
}

static void dispatch_store_part(struct pipeline *pipeline, struct operation *operation,
                                const struct entry *head, bool is_data)
{
    struct store_part part = idiom_store_part(pipeline, head, is_data);
    await_registers(pipeline, operation, part.registers);
    schedule_with_lead(pipeline, operation, part.lead_cycles);
}

void dispatch_idiom(struct pipeline *pipeline, struct entry *head)
{
    if (entry_unit(head) == RISCV_UNIT_STORE) {
        struct store *store = store_of(pipeline, head);
        if (store->address_cycle == NEVER) {
            dispatch_store_part(pipeline, &head->operation, head, false);
        }
        if (store->data_cycle == NEVER) {
            dispatch_store_part(pipeline, &store->data, head, true);
        }
    } else {
        await_registers(pipeline, &head->operation, sources_of_pair(head));
        if (entry_unit(head) == RISCV_UNIT_LOAD) {
            await_older_stores(pipeline, head, first_access(head));
        }
        schedule_with_lead(pipeline, &head->operation, idiom_lead_cycles(pipeline, head));
    }

    define_result(pipeline, head, head);
    define_result(pipeline, head->following, head);
}

static void release_head(struct pipeline *pipeline, struct entry *head, struct entry *base,
                         struct entry *data)
{
    if (entry_unit(head) == RISCV_UNIT_LOAD) {
        release(pipeline, &head->operation, base);
        return;
    }

    struct store *store = store_of(pipeline, head);
    if (store->address_cycle == NEVER) {
        release(pipeline, &head->operation, base);
    }
    if (store->data_cycle == NEVER) {
        release(pipeline, &store->data, data);
    }
}

void dispatch_release(struct pipeline *pipeline, struct entry *head)
{
    release_head(pipeline, head, &pipeline->long_done, &pipeline->long_done);
}

void dispatch_distant_tail(struct pipeline *pipeline, const struct entry *tail)
{
    /* After a flush the head may have issued, or even committed. */
    struct entry *head = window_head(&pipeline->window, tail);
    if (head->done_cycle == NEVER) {
        release_head(pipeline, head, base_producer(pipeline, tail), data_producer(pipeline, tail));
    }
    define_result(pipeline, tail,
                  head->sequence < pipeline->window.committed ? &pipeline->long_done : head);
}

void dispatch_again(struct pipeline *pipeline, struct entry *entry)
{
    if (entry->role == ROLE_DISTANT_TAIL) {
        dispatch_distant_tail(pipeline, entry);
        return;
    }

    entry->waiters = NULL;
    pipeline->used.rob++;
    pipeline->used.lq += entry_unit(entry) == RISCV_UNIT_LOAD;
    pipeline->used.iq += entry->done_cycle == NEVER;

    if (entry->done_cycle != NEVER) {
        define_result(pipeline, entry, entry);
        if (entry->role == ROLE_HEAD) {
            define_result(pipeline, entry->following, entry);
        }
    } else if (is_idiom(entry)) {
        dispatch_idiom(pipeline, entry);
    } else if (accesses_memory(entry)) {
        dispatch_access(pipeline, entry);
    } else {
        dispatch_computation(pipeline, entry);
    }
}

void forget_producers_before(struct pipeline *pipeline, uint64_t sequence)
{
    pipeline->oldest_producer = min_u64(sequence, pipeline->window.committed);
    for (unsigned number = 0; number < RISCV_REGISTER_COUNT; number++) {
        if (sequence == NEVER || pipeline->producers[number]->sequence < sequence) {
            pipeline->producers[number] = &pipeline->long_done;
        }
    }
}
