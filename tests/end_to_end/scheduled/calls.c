/* A prologue that saves many registers, and a backtrace through it. */
#include <execinfo.h>

#include "work.h"

void *expected[2];

OPAQUE long trace(long value)
{
    void *found[8];
    int depth = backtrace(found, 8);
    printf("%d\n", depth > 3 && found[2] == expected[1] && found[3] == expected[0]);
    return value;
}

OPAQUE long subject(const long *a, const long *b)
{
    expected[1] = __builtin_return_address(0);
    long x = trace(a[0]), y = trace(b[1]), z = trace(work(a, b));
    return trace(x) * work(b, a) + x * y + z;
}

OPAQUE long outer(void)
{
    expected[0] = __builtin_return_address(0);
    return subject(first, second) + 1;
}

int main(void)
{
    printf("%ld\n", outer());
}
