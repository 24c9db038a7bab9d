/* Seeded random numbers, which are the same on every machine. */
#ifndef HARNESS_RANDOM_H
#define HARNESS_RANDOM_H

#include <stdint.h>

/* CAIF_TEST_SEED, or 1. */
uint64_t test_seed(void);

uint64_t random_bits(uint64_t *state);

/* The bound is at most 2^32. */
uint64_t random_below(uint64_t *state, uint64_t bound);

/* The same, for a choice among few. */
static inline unsigned random_choice(uint64_t *state, unsigned count)
{
    return (unsigned)random_below(state, count);
}

#endif
