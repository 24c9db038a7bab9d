/* Issue: hands the oldest ready operations to free ports. */
#include "core/memory.h"
#include "core/wakeup.h"

static void execute(struct pipeline *pipeline, struct operation *operation, uint64_t port)
{
    struct entry *entry = operation->entry;
    switch (operation->unit) {
    case RISCV_UNIT_LOAD:
        issue_load(pipeline, entry, port);
        break;
    case RISCV_UNIT_STORE:
        issue_store_address(pipeline, entry);
        break;
    case UNIT_STORE_DATA:
        issue_store_data(pipeline, entry);
        break;
    case RISCV_UNIT_ATOMIC:
        issue_atomic(pipeline, entry);
        break;
    default:
        complete(pipeline, entry,
                 pipeline->cycle + pipeline->ports.units[operation->unit].latency_cycles);
    }
}

/* Issues what it can of 64 operations, oldest first, and returns the ports still free. */
static uint64_t issue_word(struct pipeline *pipeline, struct ready_word *word, uint64_t free_ports)
{
    struct ports *ports = &pipeline->ports;

    for (uint64_t candidates = word->any; candidates != 0;) {
        struct operation *operation = word->operations[__builtin_ctzll(candidates)];
        uint8_t unit = operation->unit;
        uint64_t port = ports_claim(ports, &ports->units[unit], free_ports, pipeline->cycle);
        if (port == 0) {
            candidates &= ~word->by_unit[unit];
            continue;
        }

        uint64_t oldest = candidates & -candidates;
        candidates ^= oldest;
        word->any ^= oldest;
        word->by_unit[unit] ^= oldest;
        free_ports ^= port;
        execute(pipeline, operation, port);
    }
    return free_ports;
}

bool issue_stage(struct pipeline *pipeline)
{
    struct scheduler *scheduler = &pipeline->scheduler;
    scheduler_wake(scheduler, pipeline->cycle);

    uint64_t free_ports = ~pipeline->ports.reserved;
    pipeline->ports.reserved = 0;

    uint32_t age = scheduler->oldest_age - scheduler->oldest_age % AGES_PER_WORD;
    for (; (int32_t)(scheduler->next_age - age) > 0; age += AGES_PER_WORD) {
        free_ports = issue_word(pipeline, scheduler_word(scheduler, age), free_ports);
    }

    if (UNLIKELY(pipeline->flush_from != NEVER)) {
        flush(pipeline, pipeline->flush_from);
    }
    return free_ports != UINT64_MAX;
}
