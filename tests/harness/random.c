#include "harness/random.h"

#include <stdlib.h>

uint64_t test_seed(void)
{
    const char *seed = getenv("CAIF_TEST_SEED");
    return seed ? strtoull(seed, NULL, 0) : 1;
}

uint64_t random_bits(uint64_t *state)
{
    uint64_t bits = 0;
    for (int half = 0; half < 2; half++) {
        *state = *state * 2862933555777941757U + 3037000493U;
        bits = bits << 32 | *state >> 32;
    }
    return bits;
}

uint64_t random_below(uint64_t *state, uint64_t bound)
{
    return (random_bits(state) >> 32) % bound;
}
