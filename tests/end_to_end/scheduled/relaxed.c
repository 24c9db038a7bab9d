/* Addresses that the linker turns into offsets from gp or tp, deleting their upper halves. */
#include "work.h"

long near = 3, neighbour = 4, far[2000];
double real = 1.5;
static __thread long own[2] = {5, 6}, distant[2000];

OPAQUE long add(long *to, long *from)
{
    return *to += *from;
}

OPAQUE long pass(void)
{
    return add(&near, &neighbour);
}

OPAQUE long subject(long count)
{
    for (long index = 0; index < count; index++) {
        far[1999] += near + own[1];
        near ^= add(&neighbour, &far[1999]) + pass();
        distant[1999] += add(own, &near) + neighbour;
        own[1] += distant[index] + (long)(real += 1);
    }
    return add(&near, &distant[1999]) + near;
}

int main(void)
{
    printf("%ld\n", subject(5) + work(first, second));
}
