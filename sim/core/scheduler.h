/*
 * How the issue queue holds an operation, from dispatch until it is selected.
 *
 * First it is linked to each thing that it lacks. A result's time is known when its producer
 * issues; once all the times are, it sleeps in a timing wheel. Then it stands in a ring of bits in
 * program order. Neither waking nor selecting ever looks at an operation that is not ready.
 */
#ifndef CORE_SCHEDULER_H
#define CORE_SCHEDULER_H

#include "report/event.h"
#include "support/arena.h"

/* A store issues twice: its address as RISCV_UNIT_STORE, its data as this. */
enum {
    UNIT_STORE_DATA = RISCV_UNIT_COUNT,
    UNIT_COUNT
};

enum {
    MOST_LINKS = 6, /* An idiom of two fused multiply-adds. */
    WHEEL_CYCLES = 64,
    OPERATIONS_PER_WORD = 64
};

/* An operation's place in one list of waiters. */
struct link {
    struct link *next;
    struct operation *operation;
};

/* What waits in the issue queue and takes a port. Each has a fixed bit in its ring. */
struct operation {
    uint64_t ready_cycle; /* As far as is known so far. */
    uint16_t lacking;     /* How many of its links still wait. */
    uint16_t lead_cycles; /* From then to its issue: what a rule's latency adds to an access. */
    uint32_t unit;
    struct operation *next_sleeper;
    struct ready_word *word;
    uint64_t bit;
    struct entry *entry;
    struct link links[MOST_LINKS];
};

struct ready_word {
    uint64_t any;
    struct ready_word *following;
    uint64_t by_unit[UNIT_COUNT]; /* Lets selection drop a whole unit once its ports are taken. */
    struct operation *operations[OPERATIONS_PER_WORD];
};

struct wheel {
    struct operation *buckets[WHEEL_CYCLES];
    uint64_t occupied;
};

/* A ring for this many operations in flight. Its two ends must never share a word. */
static inline uint64_t ready_ring_capacity(uint64_t in_flight)
{
    return round_up_to_power_of_two(in_flight + OPERATIONS_PER_WORD);
}

/* NULL when the arena is exhausted. */
struct ready_word *ready_ring_create(struct arena *arena, uint64_t capacity);
void ready_ring_clear(struct ready_word *first);
void operation_init(struct operation *operation, struct ready_word *ring, uint64_t position);

/* The next cycle after `cycle` in which something may wake, or NEVER. */
uint64_t wheel_next_cycle(const struct wheel *wheel, uint64_t cycle);

static inline void begin_waiting(struct operation *operation, uint64_t earliest_cycle)
{
    operation->ready_cycle = earliest_cycle;
    operation->lacking = 0;
    operation->lead_cycles = 0;
}

static inline void link_into(struct link *link, struct link **list)
{
    link->next = *list;
    *list = link;
}

/* Takes the links in turn, so nothing may wake the operation between two of these calls. */
static inline void wait_in(struct operation *operation, struct link **list)
{
    link_into(&operation->links[operation->lacking++], list);
}

static inline void mark_ready(struct operation *operation)
{
    operation->word->any |= operation->bit;
    operation->word->by_unit[operation->unit] |= operation->bit;
}

/* Its ready cycle must lie after `cycle`. A sleep longer than the wheel takes several turns. */
static inline void wheel_insert(struct wheel *wheel, struct operation *operation, uint64_t cycle)
{
    uint64_t bucket = min_u64(operation->ready_cycle, cycle + WHEEL_CYCLES - 1) % WHEEL_CYCLES;
    operation->next_sleeper = wheel->buckets[bucket];
    wheel->buckets[bucket] = operation;
    wheel->occupied |= UINT64_C(1) << bucket;
}

static inline void wheel_turn(struct wheel *wheel, uint64_t cycle)
{
    uint64_t bucket = cycle % WHEEL_CYCLES;
    struct operation *operation = wheel->buckets[bucket];
    if (!operation) {
        return;
    }
    wheel->buckets[bucket] = NULL;
    wheel->occupied &= ~(UINT64_C(1) << bucket);

    while (operation) {
        struct operation *next = operation->next_sleeper;
        if (LIKELY(operation->ready_cycle <= cycle)) {
            mark_ready(operation);
        } else {
            wheel_insert(wheel, operation, cycle);
        }
        operation = next;
    }
}

#endif
