#include "machine/check/values.h"

#include <string.h>

_Static_assert(sizeof(struct term) == 4 * sizeof(uint32_t) + 3 * sizeof(struct value),
               "a term is hashed and compared as bytes");

/* At most half of the slots are ever taken. */
static size_t slots_for(size_t term_count)
{
    return round_up_to_power_of_two(2 * (uint64_t)term_count);
}

bool value_table_allocate(struct value_table *table, struct arena *arena, size_t term_capacity)
{
    *table = (struct value_table){
        .terms = ARENA_NEW(arena, struct term, term_capacity),
        .slots = ARENA_NEW(arena, uint32_t, slots_for(term_capacity)),
    };
    return table->terms && table->slots && term_capacity < UINT32_MAX;
}

void value_table_reset(struct value_table *table, size_t term_count)
{
    table->count = 0;
    table->slot_count = slots_for(term_count);
    memset(table->slots, 0, table->slot_count * sizeof *table->slots);
}

static uint64_t hash_term(const struct term *term)
{
    uint64_t words[sizeof *term / sizeof(uint64_t)];
    memcpy(words, term, sizeof words);

    uint64_t hash = 0;
    for (size_t index = 0; index < COUNT_OF(words); index++) {
        hash = (hash ^ words[index]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash;
}

/* The slot that has the term, or else the empty one where it belongs. */
static size_t find_slot(const struct value_table *table, const struct term *term)
{
    size_t mask = table->slot_count - 1;
    size_t slot = hash_term(term) & mask;
    while (table->slots[slot] &&
           memcmp(&table->terms[table->slots[slot] - 1], term, sizeof *term) != 0) {
        slot = (slot + 1) & mask;
    }
    return slot;
}

bool value_table_has(const struct value_table *table, const struct term *term)
{
    return table->slots[find_slot(table, term)] != 0;
}

struct value value_of_term(struct value_table *table, const struct term *term)
{
    size_t slot = find_slot(table, term);
    if (!table->slots[slot]) {
        table->terms[table->count++] = *term;
        table->slots[slot] = (uint32_t)table->count;
    }
    return (struct value){table->slots[slot], 0};
}
