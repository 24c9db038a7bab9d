/* Assertions for programs that run inside the guest. */
#ifndef PROGRAMS_CHECK_H
#define PROGRAMS_CHECK_H

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check(int holds, const char *text, const char *file, int line)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
        exit(EXIT_FAILURE);
    }
}

#define CHECK(condition) check(!!(condition), #condition, __FILE__, __LINE__)
#define CHECK_FAILS(call, number) CHECK((long)(call) == -1 && errno == (number))

#endif
