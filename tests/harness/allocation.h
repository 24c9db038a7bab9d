/*
 * Makes our own allocations fail. A program that links a library's internal archive with
 * --wrap=calloc reaches the arenas' chunks and the handles. One that links allocation_harness
 * reaches every allocation, each piece of an arena too, and can count the blocks that are in use.
 * Check allocates as well, so such a program asserts nothing while a failure is pending.
 */
#ifndef HARNESS_ALLOCATION_H
#define HARNESS_ALLOCATION_H

#include <stdbool.h>
#include <stddef.h>

/* Fails one allocation. The next is number one; zero fails none. */
void allocation_fail_at(size_t number);

/* Fails that allocation and all later ones. */
void allocation_fail_from(size_t number);

/* Tells whether the chosen allocation was reached. */
bool allocation_stop_failing(void);

/* Blocks and streams that were obtained, less those given back. It needs allocation_harness. */
long allocation_balance(void);

/* For the wrappers: counts one allocation, and sets errno if it must fail. */
bool allocation_is_refused(void);

/* For the wrappers: adds to the balance. */
void allocation_count(long change);

#endif
