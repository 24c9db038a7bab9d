/*
 * Calls each kernel of KERNELS at many sizes, on arrays that lie apart, side by side and across
 * each other. For each kernel and layout it prints a hash of every result and of all the memory.
 */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum {
    CELLS = 768,
};

static const int outer_trips[] = {0, 1, 2, 3, 4, 7, 8, 13, 16, 21};
static const int inner_trips[] = {0, 1, 2, 5};

/* The first cell of `out`, `a` and `b`. */
static const int layouts[][3] = {
    {0, 200, 500}, {600, 0, 300}, {0, 0, 300},   {1, 0, 300},   {0, 1, 300},   {6, 0, 300},
    {20, 0, 300},  {0, 20, 300},  {302, 0, 300}, {296, 0, 300}, {104, 0, 300}, {3, 0, 0},
};

#define COUNT_OF(array) (int)(sizeof(array) / sizeof *(array))

static uint64_t mix(uint64_t hash, const void *memory, size_t bytes)
{
    const uint64_t *words = memory;
    for (size_t index = 0; index < bytes / sizeof *words; index++) {
        hash = (hash ^ hash >> 29 ^ words[index]) * 0x9e3779b97f4a7c15;
    }
    return hash;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is one. */
/* Sums of these fractions round, so that adding them in another order shows. */
#define RUN(name, type)                                                                 \
    {                                                                                   \
        long name(int n, int m, type *out, const type *a, const type *b);               \
        static _Alignas(8) type first[CELLS], cells[CELLS];                             \
        for (int cell = 0; cell < CELLS; cell++) {                                      \
            int noise = cell * cell * 37 % 199 - 99;                                    \
            first[cell] = (type)0.5 ? (type)(noise / 131.0) : (type)noise;              \
        }                                                                               \
        for (int layout = 0; layout < COUNT_OF(layouts); layout++) {                    \
            const int *at = layouts[layout];                                            \
            uint64_t hash = 0;                                                          \
            for (int outer = 0; outer < COUNT_OF(outer_trips); outer++) {               \
                for (int inner = 0; inner < COUNT_OF(inner_trips); inner++) {           \
                    memcpy(cells, first, sizeof cells);                                 \
                    hash += name(outer_trips[outer], inner_trips[inner], cells + at[0], \
                                 cells + at[1], cells + at[2]);                         \
                    hash = mix(hash, cells, sizeof cells);                              \
                }                                                                       \
            }                                                                           \
            printf("%s %d %016llx\n", #name, layout, (unsigned long long)hash);         \
        }                                                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* The test lists them all. */
#ifndef KERNELS
#define KERNELS RUN(dense, float)
#endif

int main(void)
{
    KERNELS
    return 0;
}
