/* An audit of the pipeline's state, by recounting. It shares no bookkeeping with the stages. */
#include <inttypes.h>

#include "core/state.h"

struct audit {
    const struct pipeline *pipeline;
    const char *broken; /* The first rule that does not hold. */
};

static void require(struct audit *audit, bool holds, const char *rule)
{
    if (!holds && !audit->broken) {
        audit->broken = rule;
    }
}

static void audit_cursors(struct audit *audit)
{
    const struct window *window = &audit->pipeline->window;
    const struct store_queue *stores = &audit->pipeline->stores;

    require(audit,
            window->committed <= window->renamed && window->renamed <= window->decoded &&
                window->decoded <= window->fetched && window->fetched <= window->supplied,
            "the stages keep program order");
    require(audit,
            stores->oldest <= stores->uncommitted && stores->uncommitted <= stores->unresolved &&
                stores->unresolved <= stores->next,
            "stores keep program order");
    require(audit, audit->pipeline->counters[COUNTER_INSTRUCTIONS] == window->committed - 1,
            "each instruction commits once");
}

/* Whether either instruction of an operation is of that unit. */
static bool involves(const struct entry *entry, enum riscv_unit unit)
{
    return entry->record.instruction.unit == unit ||
           (entry->role == ROLE_HEAD && entry->following->record.instruction.unit == unit);
}

static void audit_occupancy(struct audit *audit)
{
    const struct pipeline *pipeline = audit->pipeline;
    const struct window *window = &pipeline->window;
    const struct settings *settings = &pipeline->settings;
    struct occupancy counted = {0};
    uint64_t stores = 0;

    for (uint64_t sequence = window->committed; sequence < window->decoded; sequence++) {
        const struct entry *entry = window_entry(window, sequence);
        if (sequence >= window->renamed) {
            counted.decode_queue += entry->role != ROLE_TAIL;
        } else if (!is_tail(entry)) {
            counted.rob++;
            counted.iq += entry->done_cycle == NEVER;
            counted.lq += involves(entry, RISCV_UNIT_LOAD);
            stores += involves(entry, RISCV_UNIT_STORE);
        }
    }

    const struct occupancy *used = &pipeline->used;
    require(audit,
            counted.decode_queue == used->decode_queue && counted.rob == used->rob &&
                counted.iq == used->iq && counted.lq == used->lq &&
                stores == pipeline->stores.next - pipeline->stores.uncommitted,
            "each queue holds what it counts");
    require(audit,
            used->decode_queue <= settings->decode_queue_entries &&
                used->rob <= settings->rob_entries && used->iq <= settings->iq_entries &&
                used->lq <= settings->lq_entries &&
                store_queue_size(&pipeline->stores) <= settings->sq_entries,
            "no queue overflows");
}

static void audit_idiom(struct audit *audit, const struct entry *head)
{
    const struct window *window = &audit->pipeline->window;
    const struct entry *tail = head->following;
    require(audit,
            head->role == ROLE_HEAD && tail->role == ROLE_TAIL && is_idiom(tail) &&
                tail->sequence < window->decoded && tail->sequence != window->renamed,
            "an idiom is two neighbours that move as one");
    require(audit,
            rules_match(&audit->pipeline->rules, &head->record.instruction,
                        &tail->record.instruction) == head->rule,
            "an idiom matches its rule");
}

static void audit_pair(struct audit *audit, const struct entry *head)
{
    const struct window *window = &audit->pipeline->window;
    const struct entry *tail = window_tail(window, head);
    require(audit,
            tail->sequence < window->decoded && is_tail(tail) &&
                window_head(window, tail) == head && entry_unit(tail) == entry_unit(head) &&
                is_plain_access(&head->record.instruction),
            "a pair is two loads or two stores that name each other");

    if (head->sequence < window->renamed && head->done_cycle != NEVER) {
        uint64_t limit = audit->pipeline->settings.pair_span_bytes;
        require(audit, tail->sequence < window->renamed, "a pair issues after its tail's rename");
        require(audit, tail->record.address - head->record.address + limit < 2 * limit,
                "a pair that has issued lies within the span");
    }
}

/* Follows the registers through the ROB, and checks that nothing issued before its sources. */
static void audit_data_flow(struct audit *audit)
{
    const struct window *window = &audit->pipeline->window;
    uint64_t result_cycles[RISCV_REGISTER_COUNT] = {0};

    for (uint64_t sequence = window->committed; sequence < window->renamed; sequence++) {
        const struct entry *entry = window_entry(window, sequence);
        const struct entry *worker = is_tail(entry) ? window_head(window, entry) : entry;
        const struct riscv_instruction *instruction = &entry->record.instruction;
        uint64_t ready_cycle = max_u64(
            result_cycles[instruction->source1],
            max_u64(result_cycles[instruction->source2], result_cycles[instruction->source3]));

        if (worker->done_cycle != NEVER) {
            require(audit, ready_cycle <= worker->issue_cycle,
                    "an operation waits for its sources");
            require(audit,
                    entry->fetch_cycle < entry->decode_cycle &&
                        entry->decode_cycle < entry->rename_cycle &&
                        entry->rename_cycle < worker->issue_cycle &&
                        worker->issue_cycle < worker->done_cycle,
                    "each stage takes a cycle");
        }

        /* An idiom's tail has its head's result at once; all that follows waits for both. */
        if (is_idiom(entry) && entry == worker) {
            result_cycles[instruction->destination] = 0;
            continue;
        }
        if (is_idiom(entry)) {
            result_cycles[worker->record.instruction.destination] = worker->done_cycle;
        }
        result_cycles[instruction->destination] = worker->done_cycle;
    }
}

static void audit_slots(struct audit *audit)
{
    const uint64_t *counters = audit->pipeline->counters;
    uint64_t slots = counters[COUNTER_SLOTS_FILLED] + counters[COUNTER_SLOTS_RECOVERING] +
                     counters[COUNTER_SLOTS_FRONT_END] + counters[COUNTER_SLOTS_MEMORY] +
                     counters[COUNTER_SLOTS_CORE];
    require(audit, slots == counters[COUNTER_CYCLES] * audit->pipeline->settings.rename_width,
            "every rename slot is accounted for");
}

bool check_invariants(const struct pipeline *pipeline, struct diagnostic *error)
{
    struct audit audit = {.pipeline = pipeline};
    audit_cursors(&audit);
    audit_occupancy(&audit);
    audit_data_flow(&audit);
    audit_slots(&audit);

    for (uint64_t sequence = pipeline->window.committed; sequence < pipeline->window.decoded;
         sequence++) {
        const struct entry *entry = window_entry(&pipeline->window, sequence);
        if (is_idiom(entry) && !is_tail(entry)) {
            audit_idiom(&audit, entry);
        } else if (is_head(entry)) {
            audit_pair(&audit, entry);
        }
    }
    return !audit.broken ||
           FAIL(error, false, "in cycle %" PRIu64 " the model broke its rule that %s",
                pipeline->cycle, audit.broken);
}
