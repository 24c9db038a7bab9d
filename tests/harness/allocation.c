/* The countdown to a failing allocation, and calloc, which nearly all of ours are. */
#include "harness/allocation.h"

#include <errno.h>

static size_t countdown; /* To the allocation that fails. At zero it has been reached. */
static bool keeps_failing;
static long balance;

void allocation_fail_at(size_t number)
{
    countdown = number;
    keeps_failing = false;
}

void allocation_fail_from(size_t number)
{
    countdown = number;
    keeps_failing = number > 0;
}

bool allocation_stop_failing(void)
{
    bool has_failed = countdown == 0;
    allocation_fail_at(0);
    return has_failed;
}

long allocation_balance(void)
{
    return balance;
}

bool allocation_is_refused(void)
{
    bool is_refused = countdown == 1 || (countdown == 0 && keeps_failing);
    countdown -= countdown > 0;
    if (is_refused) {
        errno = ENOMEM;
    }
    return is_refused;
}

void allocation_count(long change)
{
    balance += change;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap dictates these names. */
void *__real_calloc(size_t count, size_t bytes);
void *__wrap_calloc(size_t count, size_t bytes);

void *__wrap_calloc(size_t count, size_t bytes)
{
    void *block = allocation_is_refused() ? NULL : __real_calloc(count, bytes);
    allocation_count(block != NULL);
    return block;
}
/* NOLINTEND(bugprone-reserved-identifier) */
