/* Each function lets a pointer to a local out in another way, and then writes through both. */
#include <stdarg.h>
#include <stdint.h>

#include "work.h"

struct row {
    long cells[4];
};

long *published;
uintptr_t disguised;

/* To pair the accesses of `local`, one of them would have to cross those of `alias`. */
static inline __attribute__((always_inline)) long clash(long *local, long *alias, long x)
{
    local[1] = x;
    alias[1] += alias[0] + 3;
    local[0] = x * 5;
    alias[0] ^= alias[1];
    long sum = local[1];
    alias[0] += sum;
    return sum * 7 + local[0] + work(first, second);
}

OPAQUE long *same(long *pointer)
{
    return pointer;
}

OPAQUE long *last(int count, ...)
{
    va_list rest;
    va_start(rest, count);
    long *pointer = 0;
    while (count-- > 0) {
        pointer = va_arg(rest, long *);
    }
    va_end(rest);
    return pointer;
}

OPAQUE long subject(long x)
{
    long local[2] = {1, 2};
    return clash(local, last(9, first, first, first, first, first, first, first, first, local), x);
}

OPAQUE long by_value(long a, long b, long c, long d, long e, long f, long g, long h, struct row row)
{
    return clash(row.cells, same(row.cells), a + b + c + d + e + f + g + h);
}

OPAQUE long variable(long x)
{
    long *local = __builtin_alloca(16 + x);
    local[0] = x;
    return clash(local, same(local), x);
}

OPAQUE long laundered(long x)
{
    long local[2] = {1, 2};
    disguised = ~(uintptr_t)local;
    same(0);
    return clash(local, (long *)~disguised, x);
}

OPAQUE long converted(long x)
{
    long local[2] = {1, 2};
    double number = (double)(uintptr_t)local;
    return clash(local, (long *)(uintptr_t)(number + (double)(x >> 9)), x);
}

OPAQUE long switched(long x)
{
    long local[2] = {1, 2}, *alias = published;
    switch (x) {
    case 0:
        alias = local;
        break;
    case 1:
        same(0);
        break;
    case 2:
        x = *same(first);
        break;
    case 3:
        x *= second[1];
        break;
    case 4:
        x ^= second[2];
        break;
    case 5:
        __builtin_trap();
    }
    return clash(local, alias, x);
}

OPAQUE long threaded(long x)
{
    static void *const steps[] = {&&take, &&use};
    long local[2] = {1, 2}, *alias = published;
    goto *steps[x & 1];
take:
    alias = local;
    goto *steps[~x & 1];
use:
    return clash(local, alias, x);
}

OPAQUE __attribute__((cold)) void publish(long *pointer)
{
    published = pointer;
}

OPAQUE long split(long x)
{
    long local[2] = {1, 2};
    if (x == 0) {
        publish(local);
    }
    return clash(local, published, x);
}

int main(void)
{
    static long (*const functions[])(long) = {subject,  variable, laundered, converted,
                                              switched, threaded, split};
    static long elsewhere[2];
    for (unsigned index = 0; index < 2 * sizeof functions / sizeof *functions; index++) {
        published = elsewhere;
        printf("%ld\n", functions[index / 2](index % 2));
    }
    printf("%ld\n", by_value(1, 2, 3, 4, 5, 6, 7, 8, (struct row){{1, 2, 3, 4}}));
}
