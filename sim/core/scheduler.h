/*
 * The issue queue's operations whose operands have a known time.
 *
 * They sleep in a timing wheel until that cycle, and then stand in a bit set ordered by age, so
 * that neither waking nor selecting looks at an operation that is not ready.
 */
#ifndef CORE_SCHEDULER_H
#define CORE_SCHEDULER_H

#include "core/window.h"
#include "support/arena.h"

enum {
    WHEEL_CYCLES = 64,
    AGES_PER_WORD = 64
};

struct ready_word {
    uint64_t any;
    uint64_t by_unit[UNIT_COUNT]; /* Lets selection drop a whole unit once its ports are taken. */
    struct operation *operations[AGES_PER_WORD];
};

struct scheduler {
    struct operation *wheel[WHEEL_CYCLES];
    uint64_t occupied_buckets;
    struct ready_word *words; /* A ring. */
    uint32_t word_mask;
    uint32_t oldest_age; /* No waiting operation is older. Ages wrap around. */
    uint32_t next_age;
};

/* The caller checks the arena for exhaustion. */
void scheduler_init(struct scheduler *scheduler, struct arena *arena, uint64_t rob_entries);

/* Forgets every operation. */
void scheduler_clear(struct scheduler *scheduler);

/* The next cycle after `cycle` in which something may wake, or NEVER. */
uint64_t scheduler_next_wake(const struct scheduler *scheduler, uint64_t cycle);

static inline void push_operation(struct operation **list, struct operation *operation)
{
    operation->next = *list;
    *list = operation;
}

/* Its ready cycle must lie after `cycle`. A sleep longer than the wheel takes several turns. */
static inline void scheduler_sleep(struct scheduler *scheduler, struct operation *operation,
                                   uint64_t cycle)
{
    uint64_t bucket = min_u64(operation->ready_cycle, cycle + WHEEL_CYCLES - 1) % WHEEL_CYCLES;
    push_operation(&scheduler->wheel[bucket], operation);
    scheduler->occupied_buckets |= UINT64_C(1) << bucket;
}

static inline struct ready_word *scheduler_word(const struct scheduler *scheduler, uint32_t age)
{
    return &scheduler->words[age / AGES_PER_WORD & scheduler->word_mask];
}

static inline void scheduler_mark_ready(struct scheduler *scheduler, struct operation *operation)
{
    struct ready_word *word = scheduler_word(scheduler, operation->age);
    unsigned position = operation->age % AGES_PER_WORD;
    word->any |= UINT64_C(1) << position;
    word->by_unit[operation->unit] |= UINT64_C(1) << position;
    word->operations[position] = operation;
}

static inline void scheduler_wake(struct scheduler *scheduler, uint64_t cycle)
{
    uint64_t bucket = cycle % WHEEL_CYCLES;
    struct operation *operation = scheduler->wheel[bucket];
    scheduler->wheel[bucket] = NULL;
    scheduler->occupied_buckets &= ~(UINT64_C(1) << bucket);

    while (operation) {
        struct operation *next = operation->next;
        if (LIKELY(operation->ready_cycle <= cycle)) {
            scheduler_mark_ready(scheduler, operation);
        } else {
            scheduler_sleep(scheduler, operation, cycle);
        }
        operation = next;
    }
}

#endif
