#include "exact/locations.h"

struct locations locations_only(unsigned location)
{
    struct locations set = {0};
    locations_add(&set, location);
    return set;
}

struct locations locations_union(struct locations one, struct locations other)
{
    for (unsigned word = 0; word < LOCATION_WORDS; word++) {
        one.words[word] |= other.words[word];
    }
    return one;
}

struct locations locations_common(struct locations one, struct locations other)
{
    for (unsigned word = 0; word < LOCATION_WORDS; word++) {
        one.words[word] &= other.words[word];
    }
    return one;
}

struct locations locations_without(struct locations one, struct locations other)
{
    for (unsigned word = 0; word < LOCATION_WORDS; word++) {
        one.words[word] &= ~other.words[word];
    }
    return one;
}

unsigned locations_next(const struct locations *set, unsigned location)
{
    uint64_t wanted = UINT64_MAX << location % 64;
    for (unsigned word = location / 64; word < LOCATION_WORDS; word++) {
        if (set->words[word] & wanted) {
            return 64 * word + (unsigned)__builtin_ctzll(set->words[word] & wanted);
        }
        wanted = UINT64_MAX;
    }
    return NO_LOCATION;
}
