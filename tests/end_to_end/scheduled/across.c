/* Allocated across functions: the caller keeps values in the temporaries that `subject` spares. */
#include "work.h"

static __attribute__((noinline)) long subject(const long *a, const long *b)
{
    return work(a, b);
}

volatile long inputs[10] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29};

int main(void)
{
    long a = inputs[0], b = inputs[1], c = inputs[2], d = inputs[3], e = inputs[4];
    long f = inputs[5], g = inputs[6], h = inputs[7], i = inputs[8], j = inputs[9];
    long x = subject(first, second);
    long y = subject(second, x & 1 ? first : second);
    printf("%ld\n", (((((((((x ^ a) * y ^ b) + c) ^ d) + e) ^ f) + g) ^ h) + i) ^ j);
}
