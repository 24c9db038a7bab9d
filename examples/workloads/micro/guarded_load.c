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
static bool passes_tests(uint64_t *file, int count)
{
    for (int test = 0; test < count; test++) {
        *file = file_index(*file);
        if (!can_open(*file)) {
            return false;
        }
    }
    return true;
}

KERNEL static void visit_files(const int *list, uint64_t iterations)
{
    for (uint64_t counter = 1; counter <= iterations; counter++) {
        uint64_t file = counter;
#ifdef BY_HAND
        /* The load moves above that many tests. Only a volatile one is not sunk back again. */
        if (passes_tests(&file, TESTS - BY_HAND)) {
            int element = *(const volatile int *)&list[place_of(counter)];
            if (passes_tests(&file, BY_HAND)) {
                print(element);
            }
        }
#else
        if (passes_tests(&file, TESTS)) {
            print(list[place_of(counter)]);
        }
#endif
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
