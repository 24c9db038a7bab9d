#include "core/scheduler.h"

#include <string.h>

struct ready_word *ready_ring_create(struct arena *arena, uint64_t capacity)
{
    uint64_t count = capacity / OPERATIONS_PER_WORD;
    struct ready_word *words = ARENA_NEW(arena, struct ready_word, count);
    for (uint64_t index = 0; words && index < count; index++) {
        words[index].following = &words[(index + 1) % count];
    }
    return words;
}

void ready_ring_clear(struct ready_word *first)
{
    struct ready_word *word = first;
    do {
        word->any = 0;
        memset(word->by_unit, 0, sizeof word->by_unit);
        word = word->following;
    } while (word != first);
}

void operation_init(struct operation *operation, struct ready_word *ring, uint64_t position)
{
    operation->word = &ring[position / OPERATIONS_PER_WORD];
    operation->bit = UINT64_C(1) << position % OPERATIONS_PER_WORD;
    operation->word->operations[position % OPERATIONS_PER_WORD] = operation;
    for (unsigned index = 0; index < MOST_LINKS; index++) {
        operation->links[index].operation = operation;
    }
}

uint64_t wheel_next_cycle(const struct wheel *wheel, uint64_t cycle)
{
    if (wheel->occupied == 0) {
        return NEVER;
    }

    unsigned start = (cycle + 1) % WHEEL_CYCLES;
    uint64_t from_next_cycle = wheel->occupied >> start | wheel->occupied
                                                              << (-start % WHEEL_CYCLES);
    return cycle + 1 + __builtin_ctzll(from_next_cycle);
}
