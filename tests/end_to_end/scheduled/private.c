/* clang passes `subject` its last two arguments in temporaries. One is the address of a local. */
#include <stdio.h>

static __attribute__((noinline)) long subject(long a, long b, long c, long d, long e, long f,
                                              long g, long h, long i, long *sum)
{
    *sum += a + b + c + d + e + f + g + h;
    if (a == 0) {
        printf("%p\n", (void *)sum);
    }
    return i * 3 + *sum;
}

__attribute__((noinline)) long with_local(long a, long b)
{
    long sum = a * b;
    long result = subject(a + 1, b + 2, a ^ b, a - b, a * 3, b * 5, a | b, a & b, a, &sum);
    return result * a + sum;
}

__attribute__((noinline)) long with_moves(long a, long b, long *sum)
{
    return subject(b, a, a, b, b, b, a, a, b, sum) + 1;
}

int main(void)
{
    long sum = 4;
    printf("%ld %ld\n", with_local(11, 13), with_moves(3, 4, &sum));
}
