/*
 * What the drivers of the general programs share. Each driver feeds one library and prints a digest
 * of its results. Whatever goes wrong ends the program with a message.
 */
#ifndef WORKLOADS_DRIVER_H
#define WORKLOADS_DRIVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *bytes; /* Followed by a zero byte. */
    size_t size;
} driver_input;

_Noreturn void driver_fail(const char *message);

static inline void driver_require(bool condition, const char *message)
{
    if (!condition) {
        driver_fail(message);
    }
}

/* The caller frees the result. */
void *driver_allocate(size_t size) __attribute__((returns_nonnull));

/* All of the standard input, which must be a file. The caller frees its bytes. */
driver_input driver_read_input(void);

int driver_positive(const char *argument);

/* Returns `digest`, which starts at 0, with the bytes mixed in. */
uint64_t driver_digest(uint64_t digest, const void *bytes, size_t size);

/* Prints one line, such as "42 rows, digest 00c0ffee...", and returns the program's exit code. */
int driver_report(size_t count, const char *unit, uint64_t digest);

#endif
