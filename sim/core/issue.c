/* Issue: hands the oldest ready operations to free ports. */
#include "core/memory.h"
#include "core/wakeup.h"

static inline void execute(struct pipeline *pipeline, struct operation *operation, uint64_t port)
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
    case RISCV_UNIT_PREFETCH:
        issue_prefetch(pipeline, entry);
        break;
    default:
        complete(pipeline, entry,
                 pipeline->cycle + pipeline->ports.units[operation->unit].latency_cycles);
    }
}

/* Issues what it can of one word's operations, oldest first, and returns the ports still free. */
static inline uint64_t issue_word(struct pipeline *pipeline, struct ready_word *word,
                                  uint64_t free_ports)
{
    struct ports *ports = &pipeline->ports;

    for (uint64_t candidates = word->any; candidates != 0;) {
        struct operation *operation = word->operations[__builtin_ctzll(candidates)];
        unsigned unit = operation->unit;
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

static inline uint64_t issue_between(struct pipeline *pipeline, const struct operation *oldest,
                                     const struct operation *youngest, uint64_t free_ports)
{
    for (struct ready_word *word = oldest->word;; word = word->following) {
        free_ports = issue_word(pipeline, word, free_ports);
        if (word == youngest->word) {
            return free_ports;
        }
    }
}

bool issue_stage(struct pipeline *pipeline)
{
    const struct window *window = &pipeline->window;
    const struct store_queue *stores = &pipeline->stores;
    uint64_t free_ports = ~pipeline->ports.reserved;
    pipeline->ports.reserved = 0;

    if (pipeline->used.iq > 0) {
        wheel_turn(&pipeline->wheel, pipeline->cycle);
        free_ports =
            issue_between(pipeline, &window_entry(window, window->committed)->operation,
                          &window_entry(window, window->renamed - 1)->operation, free_ports);
    }

    /* The data of stores has ports of its own, so it need not compete in age with the rest. */
    if (stores->uncommitted < stores->next) {
        free_ports = issue_between(pipeline, &store_queue_at(stores, stores->uncommitted)->data,
                                   &store_queue_at(stores, stores->next - 1)->data, free_ports);
    }

    if (UNLIKELY(pipeline->flush_from != NEVER)) {
        flush(pipeline, pipeline->flush_from);
    }
    return free_ports != UINT64_MAX;
}
