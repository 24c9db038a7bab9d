/* Sets of locations: registers and spill slots alike. */
#ifndef EXACT_LOCATIONS_H
#define EXACT_LOCATIONS_H

#include "exact/precedence.h"

enum {
    NO_LOCATION = LOCATION_LIMIT,
    LOCATION_WORDS = LOCATION_LIMIT / 64 + 1,
};

struct locations {
    uint64_t words[LOCATION_WORDS]; /* The first is a register_mask. */
};

static inline struct locations locations_of_registers(register_mask registers)
{
    return (struct locations){{registers}};
}

static inline void locations_add(struct locations *set, unsigned location)
{
    set->words[location / 64] |= UINT64_C(1) << location % 64;
}

static inline void locations_remove(struct locations *set, unsigned location)
{
    set->words[location / 64] &= ~(UINT64_C(1) << location % 64);
}

static inline bool locations_have(const struct locations *set, unsigned location)
{
    return set->words[location / 64] >> location % 64 & 1;
}

struct locations locations_only(unsigned location);
struct locations locations_union(struct locations one, struct locations other);
struct locations locations_common(struct locations one, struct locations other);
struct locations locations_without(struct locations one, struct locations other);

/* The lowest member from `location` on, or NO_LOCATION. */
unsigned locations_next(const struct locations *set, unsigned location);

static inline bool locations_meet(struct locations one, struct locations other)
{
    struct locations common = locations_common(one, other);
    return locations_next(&common, 0) != NO_LOCATION;
}

#define FOR_EACH_LOCATION(name, set)                                    \
    for (unsigned(name) = locations_next(set, 0); (name) < NO_LOCATION; \
         (name) = locations_next(set, (name) + 1))

#endif
