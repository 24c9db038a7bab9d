/* Seeded operands that crowd around the values where arithmetic goes wrong. */
#ifndef TESTS_GUEST_OPERANDS_H
#define TESTS_GUEST_OPERANDS_H

#include "support/common.h"

uint64_t random_bits(uint64_t *state);
uint64_t random_below(uint64_t *state, uint64_t bound);
uint64_t random_integer(uint64_t *state);

/* Three register images, often related so that a result cancels, ties, or is barely tiny. */
void random_floats(uint64_t *state, bool is_double, uint64_t operands[3]);

#endif
