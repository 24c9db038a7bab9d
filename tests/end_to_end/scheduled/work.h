/* Work for the scheduler, to be inlined wherever a test wants it. */
#include <stdio.h>

#ifdef __clang__
#define OPAQUE __attribute__((noinline))
#else
#define OPAQUE __attribute__((noipa))
#endif

/* The loads of each row come in descending order, and those of the other row stand between. */
static inline __attribute__((always_inline)) long work(const long *a, const long *b)
{
    long sum = a[3] * b[2];
    sum = sum * 3 + a[2] * b[3];
    sum = sum * 5 + a[1] * b[0];
    return sum * 7 + a[0] * b[1] + a[b[0] & 3] + 0x12345;
}

extern long first[4], second[4];
#ifndef LIBRARY
long first[4] = {1, 2, 3, 4}, second[4] = {5, 6, 7, 8};
#endif
