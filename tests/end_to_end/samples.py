"""Small programs for the tests of the drivers."""

HELLO = '#include <stdio.h>\nint main(void) { puts("hello"); }\n'

# Its loop has loads and stores to pair, on line 4, once it is unrolled.
KERNEL = """\
void add(int count, const float *restrict a, const float *restrict b, float *restrict sum)
{
    for (int i = 0; i < count; i++)
        sum[i] = a[i] + b[i];
}
"""

# With KERNEL it prints 0 + 2 + ... + 12.
KERNEL_MAIN = """\
#include <stdio.h>
void add(int, const float *, const float *, float *);
int main(void)
{
    float a[7] = {0, 1, 2, 3, 4, 5, 6}, sum[7], total = 0;
    add(7, a, a, sum);
    for (int i = 0; i < 7; i++)
        total += sum[i];
    printf("%g\\n", total);
}
"""
