#include "exact/model/place.h"

#include "exact/sat/counting.h"

static bool is_single(const struct locations *set)
{
    unsigned first = locations_next(set, 0);
    return first != NO_LOCATION && locations_next(set, first + 1) == NO_LOCATION;
}

struct place place_fixed(unsigned location)
{
    return (struct place){locations_only(location), NULL};
}

struct place place_unbound(struct sat *sat, struct locations domain, unsigned guess)
{
    unsigned limit = 0;
    FOR_EACH_LOCATION(location, &domain)
    {
        limit = location + 1;
    }

    sat_literal *literals = ARENA_NEW(sat_arena(sat), sat_literal, limit);
    if (!literals) {
        return (struct place){0};
    }
    FOR_EACH_LOCATION(location, &domain)
    {
        literals[location] = sat_variable(sat, location == guess);
    }
    return (struct place){domain, literals};
}

struct place place_choose(struct sat *sat, struct locations domain, sat_literal exists,
                          unsigned guess)
{
    if (exists == SAT_TRUE && is_single(&domain)) {
        return (struct place){domain, NULL};
    }

    struct place place = place_unbound(sat, domain, guess);
    sat_literal options[LOCATION_LIMIT + 1] = {-exists};
    size_t count = 1;
    FOR_EACH_LOCATION(location, &place.domain)
    {
        options[count++] = place_at(&place, location);
    }
    sat_exactly_one(sat, options, count);
    return place;
}

static bool are_one_variable(const struct place *one, const struct place *other)
{
    return one->literals && one->literals == other->literals;
}

void place_tie(struct sat *sat, sat_literal condition, const struct place *one,
               const struct place *other)
{
    if (are_one_variable(one, other)) {
        return;
    }

    struct locations either = locations_union(one->domain, other->domain);
    FOR_EACH_LOCATION(location, &either)
    {
        SAT_CLAUSE(sat, -condition, -place_at(one, location), place_at(other, location));
        SAT_CLAUSE(sat, -condition, place_at(one, location), -place_at(other, location));
    }
}

void place_separate(struct sat *sat, sat_literal condition, const struct place *one,
                    const struct place *other)
{
    struct locations common = locations_common(one->domain, other->domain);
    FOR_EACH_LOCATION(location, &common)
    {
        SAT_CLAUSE(sat, -condition, -place_at(one, location), -place_at(other, location));
    }
}

void place_confine(struct sat *sat, sat_literal condition, const struct place *place,
                   struct locations allowed)
{
    FOR_EACH_LOCATION(location, &place->domain)
    {
        if (!locations_have(&allowed, location)) {
            SAT_CLAUSE(sat, -condition, -place_at(place, location));
        }
    }
}

sat_literal place_within(struct sat *sat, const struct place *place, register_mask registers)
{
    sat_literal inside[RISCV_DISCARD];
    size_t count = 0;
    bool may_be_outside = false;

    FOR_EACH_LOCATION(location, &place->domain)
    {
        if (location < RISCV_DISCARD && registers >> location & 1) {
            inside[count++] = place_at(place, location);
        } else {
            may_be_outside = true;
        }
    }
    return may_be_outside ? sat_any(sat, inside, count) : SAT_TRUE;
}

sat_literal place_equals(struct sat *sat, const struct place *one, const struct place *other)
{
    if (are_one_variable(one, other)) {
        return SAT_TRUE;
    }
    if (!locations_meet(one->domain, other->domain)) {
        return SAT_FALSE;
    }
    if (!one->literals || !other->literals) {
        const struct place *fixed = one->literals ? other : one;
        return place_at(fixed == one ? other : one, locations_next(&fixed->domain, 0));
    }

    bool guess = false;
    FOR_EACH_LOCATION(location, &one->domain)
    {
        guess |= sat_guess(place_at(one, location)) && sat_guess(place_at(other, location));
    }

    sat_literal equal = sat_variable(sat, guess);
    place_tie(sat, equal, one, other);
    place_separate(sat, -equal, one, other);
    return equal;
}

unsigned place_value(const struct sat *sat, const struct place *place)
{
    FOR_EACH_LOCATION(location, &place->domain)
    {
        if (sat_value(sat, place_at(place, location))) {
            return location;
        }
    }
    return NO_LOCATION;
}
