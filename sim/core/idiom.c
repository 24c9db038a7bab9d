#include "core/idiom.h"

enum {
    STORE_CYCLES = 1
};

void idiom_join(struct pipeline *pipeline, struct entry *head, struct pairing pairing)
{
    struct entry *tail = head->following;
    join_pair(head, tail, pairing);
    head->operation.unit = rule_unit(&pipeline->rules.rules[pairing.rule],
                                     &head->record.instruction, &tail->record.instruction);

    /* Decode cannot know that a branch is mispredicted. It fuses, and resolves with its head. */
    if (pipeline->front_end.awaited_branch == tail) {
        pipeline->front_end.awaited_branch = head;
    }
}

static uint64_t unit_cycles(const struct pipeline *pipeline, unsigned unit)
{
    switch (unit) {
    case RISCV_UNIT_LOAD:
        return pipeline->settings.l1d.latency_cycles;
    case RISCV_UNIT_STORE:
        return STORE_CYCLES;
    default:
        return pipeline->ports.units[unit].latency_cycles;
    }
}

static uint64_t latency_cycles(const struct pipeline *pipeline, const struct entry *head)
{
    uint64_t stated = pipeline->rules.rules[head->rule].latency_cycles;
    if (stated != 0) {
        return stated;
    }

    const struct entry *tail = head->following;
    uint64_t first = unit_cycles(pipeline, head->record.instruction.unit);
    uint64_t second = unit_cycles(pipeline, tail->record.instruction.unit);
    return destination_of(head) & sources_of(tail) ? first + second : max_u64(first, second);
}

uint16_t cycles_beside_access(const struct pipeline *pipeline, const struct entry *head)
{
    uint64_t access_cycles = unit_cycles(pipeline, entry_unit(head));
    return max_u64(latency_cycles(pipeline, head), access_cycles) - access_cycles;
}

static bool starts_with_load(const struct entry *head)
{
    return head->record.instruction.unit == RISCV_UNIT_LOAD;
}

uint16_t idiom_lead_cycles(const struct pipeline *pipeline, const struct entry *head)
{
    bool computes_first = accesses_memory(head) && !starts_with_load(head);
    return computes_first ? cycles_beside_access(pipeline, head) : 0;
}

/* The store is the tail. The head goes with each part that it feeds, or else with the address. */
struct store_part idiom_store_part(const struct pipeline *pipeline, const struct entry *head,
                                   bool is_data)
{
    const struct entry *store = head->following;
    uint64_t base = UINT64_C(1) << store->record.instruction.source1;
    uint64_t data = UINT64_C(1) << store->record.instruction.source2;
    uint64_t fed = destination_of(head) & (base | data);

    uint64_t own = is_data ? data : base;
    bool carries_head = fed == 0 ? !is_data : fed == own;
    if (!carries_head) {
        return (struct store_part){.registers = own};
    }
    return (struct store_part){(own & ~fed) | sources_of(head), idiom_lead_cycles(pipeline, head)};
}

/* Fusion adds no divider. Issue claimed one for the idiom's unit; any other half queues here. */
static uint64_t wait_for_dividers(struct pipeline *pipeline, const struct entry *head)
{
    struct ports *ports = &pipeline->ports;
    unsigned claimed = ports->units[entry_unit(head)].divider;
    uint64_t start_cycle = pipeline->cycle;

    const struct entry *halves[] = {head, head->following};
    for (size_t index = 0; index < COUNT_OF(halves); index++) {
        const struct unit *unit = &ports->units[halves[index]->record.instruction.unit];
        if (unit->divider == claimed) {
            claimed = DIVIDER_NONE;
        } else if (unit->divider != DIVIDER_NONE) {
            start_cycle = max_u64(start_cycle, ports_book_divider(ports, unit, pipeline->cycle));
        }
    }
    return start_cycle - pipeline->cycle;
}

uint64_t idiom_done_cycle(struct pipeline *pipeline, const struct entry *head,
                          uint64_t unit_done_cycle)
{
    uint64_t delay_cycles = wait_for_dividers(pipeline, head);
    if (!accesses_memory(head)) {
        return pipeline->cycle + delay_cycles + latency_cycles(pipeline, head);
    }
    return unit_done_cycle + delay_cycles +
           (starts_with_load(head) ? cycles_beside_access(pipeline, head) : 0);
}
