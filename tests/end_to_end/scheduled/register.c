/* A local's address leaves its function through a global register variable. */
#include "work.h"

register long *current __asm__("s11");
long *published;

OPAQUE void publish(void)
{
    published = current;
}

OPAQUE long subject(long x)
{
    long local[2] = {x, x};
    current = local;
    publish();
    local[0] = x + 1;
    *published = 5;
    local[1] = x * 3;
    x = local[0];
    *published = 7;
    return x * 100 + local[1] + work(first, second) * (x < 0);
}

int main(void)
{
    long *callers = current;
    long result = subject(1);
    current = callers;
    printf("%ld\n", result);
}
