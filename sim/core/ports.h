/*
 * Which issue ports serve each unit, and how long each unit takes.
 *
 * A port is a bit. Within a group the most versatile ports come last, so taking the lowest free
 * one leaves them for the operations that have no other choice.
 */
#ifndef CORE_PORTS_H
#define CORE_PORTS_H

#include "config/settings.h"
#include "core/scheduler.h"

enum {
    PORT_LIMIT = 64
};

enum divider {
    DIVIDER_NONE,
    DIVIDER_INTEGER,
    DIVIDER_FLOAT,
    DIVIDER_KINDS
};

struct unit {
    uint64_t ports;
    uint32_t latency_cycles;
    uint32_t divider; /* enum divider. It is busy for the whole latency; its port is not. */
};

struct ports {
    struct unit units[UNIT_COUNT];
    uint64_t reserved; /* Taken next cycle, by second accesses. */
    uint64_t divider_free_cycles[DIVIDER_KINDS][PORT_LIMIT];
};

void ports_init(struct ports *ports, const struct settings *settings);

/* Occupies a free divider behind one of `candidates`, and returns that port; or 0. */
uint64_t ports_claim_divider(struct ports *ports, const struct unit *unit, uint64_t candidates,
                             uint64_t cycle);

/* Occupies the unit's divider that frees first, as soon as it does, and returns that cycle. */
uint64_t ports_book_divider(struct ports *ports, const struct unit *unit, uint64_t cycle);

/* The next cycle after `cycle` in which a divider frees, or NEVER. */
uint64_t ports_next_free_divider(const struct ports *ports, uint64_t cycle);

/* The port that an operation of `unit` gets from `free_ports` in this cycle, or 0. */
static inline uint64_t ports_claim(struct ports *ports, const struct unit *unit,
                                   uint64_t free_ports, uint64_t cycle)
{
    uint64_t candidates = unit->ports & free_ports;
    if (UNLIKELY(unit->divider != DIVIDER_NONE)) {
        return ports_claim_divider(ports, unit, candidates, cycle);
    }
    return candidates & -candidates;
}

#endif
