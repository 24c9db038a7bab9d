/*
 * A load behind a test that nearly always passes, after figures 3 and 11 of "Speculative Load
 * Motion using Natural Language Hints" (Carbonara, Hu and Zhang). The argument is the number of
 * iterations.
 *
 * As there, the test and the use of the element are calls, and the element's place depends only on
 * the counter. That place is scattered, so that no stride prefetcher finds it.
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

#ifndef ELEMENTS
#define ELEMENTS 10000
#endif

/* Of computation before each test, at least 1. A round is a chain of a shift, an xor and a
 * multiply. */
#ifndef ROUNDS
#define ROUNDS 4
#endif

/* Nested around the load. */
#ifndef TESTS
#define TESTS 1
#endif

/* One test in this many fails, unpredictably. A power of two. */
#ifndef FAILURE_PERIOD
#define FAILURE_PERIOD 1024
#endif

/* How many of the tests the load is moved above in the source. */
#ifndef BY_HAND
#define BY_HAND 0
#endif

#ifdef EXPECTED
#define USUALLY(condition) __builtin_expect(condition, true)
#else
#define USUALLY(condition) (condition)
#endif

#define MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

static int weights[ELEMENTS];
static uint64_t checksum;

static uint64_t file_index(uint64_t seed)
{
    for (int round = 0; round < ROUNDS; round++) {
        seed = (seed ^ seed >> 29) * MULTIPLIER;
    }
    return seed;
}

static uint64_t place_of(uint64_t counter)
{
    uint64_t mixed = counter * MULTIPLIER;
    return (mixed ^ mixed >> 32) % ELEMENTS;
}

KERNEL static bool can_open(uint64_t file)
{
    return (file >> 40) % FAILURE_PERIOD != 0;
}

/* Makes the digits as printf would, but keeps only their checksum. */
KERNEL static void print(int element)
{
#ifdef REAL_PRINTF
    printf("%d\n", element);
#else
    uint64_t sum = checksum;
    for (unsigned rest = element; rest != 0; rest /= 10) {
        sum = sum * 33 + rest % 10;
    }
    checksum = sum;
#endif
}

/* Each test computes on from the one before. */
static void visit_file(const int *list, uint64_t counter)
{
    uint64_t file = counter;
    int early = 0;

#pragma clang loop unroll(full)
    for (int tests_left = TESTS; tests_left > 0; tests_left--) {
        if (BY_HAND && tests_left == BY_HAND) {
            /* Unless it is volatile, the compiler sinks the load back to its use. */
            early = *(const volatile int *)&list[place_of(counter)];
        }
        file = file_index(file);
        if (!USUALLY(can_open(file))) {
            return;
        }
    }
    print(BY_HAND ? early : list[place_of(counter)]);
}

KERNEL static void visit_files(const int *list, uint64_t iterations)
{
    for (uint64_t counter = 1; counter <= iterations; counter++) {
        visit_file(list, counter);
    }
}

int main(int count, char **arguments)
{
    /* All have three digits, so no branch depends on one. */
    for (int index = 0; index < ELEMENTS; index++) {
        weights[index] = 100 + index % 900;
    }

#ifdef UNKNOWN_SIZE
    const int *volatile list = weights;
#else
    const int *list = weights;
#endif
    visit_files(list, count > 1 ? strtoull(arguments[1], NULL, 10) : 1);
    return printf("%016" PRIx64 "\n", checksum) < 0;
}
