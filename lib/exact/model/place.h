/* V1, reg: a variable whose values are locations, registers and spill slots alike. */
#ifndef EXACT_MODEL_PLACE_H
#define EXACT_MODEL_PLACE_H

#include "exact/locations.h"
#include "exact/sat/sat.h"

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
