/* Built with x28 to x31 fixed. Nothing in `subject` shows that they hold anything. */
#include "work.h"

OPAQUE long subject(const long *a, const long *b)
{
    return work(a, b) * work(b, a) + work(a, a);
}

int main(void)
{
    long result, kept;
    __asm__ volatile("li x28, 1; li x29, 20; li x30, 300; li x31, 4000" ::: "memory");
    result = subject(first, second);
    __asm__ volatile("add %0, x28, x29; add %0, %0, x30; add %0, %0, x31"
                     : "=&r"(kept)
                     : "r"(result));
    printf("%ld %ld\n", kept, result);
}
