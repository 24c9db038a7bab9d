#include <setjmp.h>

#include "work.h"

static jmp_buf place;

OPAQUE void leave(long value)
{
    longjmp(place, (int)value);
}

OPAQUE long subject(const long *a, const long *b)
{
    volatile long total = work(b, a);
    volatile int rounds = 0;
    setjmp(place);
    total = total * 3 + work(a, b);
    if (++rounds < 4) {
        leave(total);
    }
    return total;
}

int main(void)
{
    printf("%ld\n", subject(first, second));
}
