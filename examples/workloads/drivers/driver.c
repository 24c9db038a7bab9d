/* Stays cheap, so that the library under test dominates the run. */
#include "driver.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void driver_fail(const char *message)
{
    (void)fprintf(stderr, "error: %s\n", message);
    exit(EXIT_FAILURE);
}

void *driver_allocate(size_t size)
{
    void *memory = malloc(size);
    driver_require(memory != NULL, "out of memory");
    return memory;
}

driver_input driver_read_input(void)
{
    struct stat status;
    if (fstat(STDIN_FILENO, &status) != 0 || !S_ISREG(status.st_mode)) {
        driver_fail("the standard input must be a file");
    }

    size_t size = (size_t)status.st_size;
    char *bytes = driver_allocate(size + 1);
    driver_require(fread(bytes, 1, size, stdin) == size, "cannot read the standard input");
    bytes[size] = '\0';
    return (driver_input){bytes, size};
}

int driver_positive(const char *argument)
{
    char *end;
    long value = strtol(argument, &end, 10);
    driver_require(*end == '\0' && value > 0 && value <= INT_MAX, "expected a positive number");
    return (int)value;
}

uint64_t driver_digest(uint64_t digest, const void *bytes, size_t size)
{
    const unsigned char *data = bytes;
    for (size_t index = 0; index < size; index++) {
        digest = digest * 1000003 + data[index];
    }
    return digest + size;
}

int driver_report(size_t count, const char *unit, uint64_t digest)
{
    return printf("%zu %s, digest %016" PRIx64 "\n", count, unit, digest) < 0;
}
