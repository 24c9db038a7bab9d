/* V1, reg: a variable whose values are locations, registers and spill slots alike. */
#ifndef EXACT_MODEL_PLACE_H
#define EXACT_MODEL_PLACE_H

#include "exact/precedence.h"
#include "exact/sat/sat.h"

enum {
    NO_LOCATION = LOCATION_LIMIT,
    LOCATION_WORDS = LOCATION_LIMIT / 64 + 1,
};

#define INTEGER_FILE ((register_mask)UINT32_MAX)
#define FLOAT_FILE (~INTEGER_FILE)

/* Those that most compressed forms need. */
#define POPULAR_REGISTERS UINT64_C(0x0000ff000000ff00)

static inline register_mask file_of_register(unsigned number)
{
    return number < RISCV_FIRST_FLOAT ? INTEGER_FILE : FLOAT_FILE;
}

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

struct place {
    struct locations domain;
    const sat_literal *literals; /* By location. NULL if it is certainly at its one location. */
};

static inline sat_literal place_at(const struct place *place, unsigned location)
{
    if (!locations_have(&place->domain, location)) {
        return SAT_FALSE;
    }
    return place->literals ? place->literals[location] : SAT_TRUE;
}

struct place place_fixed(unsigned location);

/* It is at one location if `exists` holds, and otherwise at none. */
struct place place_choose(struct sat *sat, struct locations domain, sat_literal exists,
                          unsigned guess);

/* Only place_tie() gives this one a location. */
struct place place_unbound(struct sat *sat, struct locations domain, unsigned guess);

/* If `condition` holds, the two are at the same location. */
void place_tie(struct sat *sat, sat_literal condition, const struct place *one,
               const struct place *other);

/* If `condition` holds, they are not. */
void place_separate(struct sat *sat, sat_literal condition, const struct place *one,
                    const struct place *other);

/* If `condition` holds, it is nowhere outside `allowed`. */
void place_confine(struct sat *sat, sat_literal condition, const struct place *place,
                   struct locations allowed);

/* These two are equivalences, wherever the places exist. */
sat_literal place_within(struct sat *sat, const struct place *place, register_mask registers);
sat_literal place_equals(struct sat *sat, const struct place *one, const struct place *other);

/* In the last solution, or NO_LOCATION. */
unsigned place_value(const struct sat *sat, const struct place *place);

#endif
