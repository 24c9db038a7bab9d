/* Reading the trap changes row[1], so the output tells which of the two was read first. */
#include <signal.h>
#include <sys/mman.h>

#include "work.h"

static long *trap;

static void spring(int number)
{
    first[1] = 42;
    mprotect(trap, sizeof *trap, PROT_READ);
}

OPAQUE long subject(volatile long *row, volatile long *other)
{
    long before = row[0];
    long between = *other;
    long after = row[1];
    return before * 1000 + after + between;
}

int main(void)
{
    trap = mmap(NULL, sizeof *trap, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    signal(SIGSEGV, spring);
    printf("%ld\n", subject(first, trap));
}
