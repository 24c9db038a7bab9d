#include "exact/values/equalities.h"

#include <string.h>

static uint32_t location_count(const struct routine *routine)
{
    return FIRST_SLOT + (uint32_t)routine->slot_count;
}

static void renumber(const struct routine *routine, struct equalities *equalities, uint16_t old,
                     uint16_t new)
{
    for (uint32_t location = old; location < location_count(routine); location++) {
        if (equalities->numbers[location] == old) {
            equalities->numbers[location] = new;
        }
    }
}

static void forget(const struct routine *routine, struct equalities *equalities, uint32_t location)
{
    for (size_t heir = (size_t)location + 1; heir < location_count(routine); heir++) {
        if (equalities->numbers[heir] == location) {
            renumber(routine, equalities, (uint16_t)location, (uint16_t)heir);
            break;
        }
    }
    equalities->numbers[location] = (uint16_t)location;
}

void step_equalities(const struct routine *routine, const struct machine_instruction *instruction,
                     struct equalities *equalities)
{
    if (!(instruction->flags & MACHINE_COPY)) {
        register_mask results = instruction_results(instruction);
        for (uint32_t number = 0; number < RISCV_DISCARD; number++) {
            if (results & register_bit(number)) {
                forget(routine, equalities, number);
            }
        }
        return;
    }

    unsigned source = copy_source(routine, instruction);
    unsigned destination = copy_destination(routine, instruction);
    if (source == destination) {
        return;
    }
    forget(routine, equalities, destination);
    uint16_t number = equalities->numbers[source];
    if (number < destination) {
        equalities->numbers[destination] = number;
    } else {
        renumber(routine, equalities, number, (uint16_t)destination);
    }
}

static void forget_unreached_slots(const struct routine *routine, const struct routine_block *block,
                                   struct equalities *equalities)
{
    for (uint32_t slot = 0; slot < routine->slot_count; slot++) {
        if (!block_covers_slot(block, &routine->slots[slot])) {
            forget(routine, equalities, FIRST_SLOT + slot);
        }
    }
}

/* Keeps what both know. Tells whether `known` lost something. */
static bool intersect(const struct routine *routine, struct equalities *known,
                      const struct equalities *other)
{
    bool changed = false;
    for (uint32_t location = location_count(routine); location-- > 0;) {
        uint16_t lowest = known->numbers[location];
        while (known->numbers[lowest] != known->numbers[location] ||
               other->numbers[lowest] != other->numbers[location]) {
            lowest++;
        }
        changed |= lowest != known->numbers[location];
        known->numbers[location] = lowest;
    }
    return changed;
}

enum visit {
    UNREACHED,
    PENDING,
    SETTLED,
};

struct analysis {
    const struct routine *routine;
    struct equalities *at_entries;
    uint8_t *visits; /* enum visit */
};

static void visit_block(struct analysis *analysis, size_t index)
{
    const struct routine *routine = analysis->routine;
    const struct routine_block *block = &routine->blocks[index];
    analysis->visits[index] = SETTLED;

    forget_unreached_slots(routine, block, &analysis->at_entries[index]);
    struct equalities equalities = analysis->at_entries[index];
    for (size_t position = 0; position < block->count; position++) {
        step_equalities(routine, &block->instructions[position], &equalities);
    }

    for (size_t edge = 0; edge < block->successor_count; edge++) {
        uint32_t next = block->successors[edge];
        if (analysis->visits[next] == UNREACHED) {
            analysis->at_entries[next] = equalities;
            analysis->visits[next] = PENDING;
        } else if (intersect(routine, &analysis->at_entries[next], &equalities)) {
            analysis->visits[next] = PENDING;
        }
    }
}

static void spread_from(struct analysis *analysis, size_t root)
{
    for (uint32_t location = 0; location < LOCATION_LIMIT; location++) {
        analysis->at_entries[root].numbers[location] = (uint16_t)location;
    }
    analysis->visits[root] = PENDING;

    size_t count = analysis->routine->block_count;
    while (memchr(analysis->visits, PENDING, count)) {
        for (size_t index = 0; index < count; index++) {
            if (analysis->visits[index] == PENDING) {
                visit_block(analysis, index);
            }
        }
    }
}

struct equalities *find_equalities(struct arena *arena, const struct routine *routine)
{
    struct analysis analysis = {
        .routine = routine,
        .at_entries = ARENA_NEW(arena, struct equalities, routine->block_count),
        .visits = ARENA_NEW(arena, uint8_t, routine->block_count),
    };
    if (!analysis.at_entries || !analysis.visits) {
        return NULL;
    }

    for (size_t index = 0; index < routine->block_count; index++) {
        if (analysis.visits[index] == UNREACHED) {
            spread_from(&analysis, index);
        }
    }
    return analysis.at_entries;
}
