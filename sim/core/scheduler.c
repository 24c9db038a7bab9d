#include "core/scheduler.h"

#include <string.h>

void scheduler_init(struct scheduler *scheduler, struct arena *arena, uint64_t rob_entries)
{
    /* A store has two ages, and the ring's two ends must never share a word. */
    uint64_t words = round_up_to_power_of_two(2 * (rob_entries + 1) / AGES_PER_WORD + 3);
    *scheduler = (struct scheduler){
        .words = ARENA_NEW(arena, struct ready_word, words),
        .word_mask = words - 1,
    };
}

void scheduler_clear(struct scheduler *scheduler)
{
    memset(scheduler->wheel, 0, sizeof scheduler->wheel);
    scheduler->occupied_buckets = 0;
    scheduler->oldest_age = scheduler->next_age;

    for (uint32_t index = 0; index <= scheduler->word_mask; index++) {
        struct ready_word *word = &scheduler->words[index];
        word->any = 0;
        memset(word->by_unit, 0, sizeof word->by_unit);
    }
}

uint64_t scheduler_next_wake(const struct scheduler *scheduler, uint64_t cycle)
{
    uint64_t occupied = scheduler->occupied_buckets;
    if (occupied == 0) {
        return NEVER;
    }

    unsigned start = (cycle + 1) % WHEEL_CYCLES;
    uint64_t from_next_cycle = occupied >> start | occupied << (-start % WHEEL_CYCLES);
    return cycle + 1 + __builtin_ctzll(from_next_cycle);
}
