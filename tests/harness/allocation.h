/*
 * Makes one of our own allocations fail. Include it in one file of a program that links
 * caif_internal with --wrap=calloc.
 */
#ifndef HARNESS_ALLOCATION_H
#define HARNESS_ALLOCATION_H

#include <stdbool.h>
#include <stddef.h>

/* Counts down to the allocation that fails. At zero, none does. */
static size_t allocation_countdown;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap dictates these names. */
void *__real_calloc(size_t count, size_t bytes);
void *__wrap_calloc(size_t count, size_t bytes);

void *__wrap_calloc(size_t count, size_t bytes)
{
    bool fails = allocation_countdown == 1;
    allocation_countdown -= allocation_countdown > 0;
    return fails ? NULL : __real_calloc(count, bytes);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* The next allocation is number one. */
static inline void allocation_fail_at(size_t number)
{
    allocation_countdown = number;
}

/* Tells whether the chosen allocation was reached. */
static inline bool allocation_stop_failing(void)
{
    bool has_failed = allocation_countdown == 0;
    allocation_countdown = 0;
    return has_failed;
}

#endif
