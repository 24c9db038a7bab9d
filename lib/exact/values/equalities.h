/* Which locations of a routine certainly hold one value, because copies made them so. */
#ifndef EXACT_VALUES_EQUALITIES_H
#define EXACT_VALUES_EQUALITIES_H

#include "exact/precedence.h"

/* A location's number is the lowest location that holds its value. */
struct equalities {
    uint16_t numbers[LOCATION_LIMIT];
};

void step_equalities(const struct routine *routine, const struct machine_instruction *instruction,
                     struct equalities *equalities);

/* Those at the start of each block, on every path to it. NULL when out of memory. */
struct equalities *find_equalities(struct arena *arena, const struct routine *routine);

#endif
