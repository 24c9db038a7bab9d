/* Selections of scalar instructions that tests of the SIMD search can write down. */
#ifndef TESTS_ISE_SIMD_SETUP_H
#define TESTS_ISE_SIMD_SETUP_H

#include "ise/simd.h"
#include "sketch.h"

/* Makes each kind of operation an instruction of one step, and each operation an instance. */
struct scalar_selection select_each_operation(struct sketch *sketch, uint32_t latency_cycles);

/* The result lives in the sketch's arena. */
struct simd_selection select_groups(struct sketch *sketch, const struct scalar_selection *scalars,
                                    const struct simd_machine *machine);

/* Checks the first block's groups, by their lanes' last nodes and their gains: "a b: 2; c d: 1". */
void expect_groups(const struct simd_selection *selection, const char *expected);

#endif
