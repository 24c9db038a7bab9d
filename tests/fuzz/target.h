/* What the fuzz targets share. A target aborts when a promise of the API does not hold. */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each target defines it; libFuzzer or replay.c calls it. It returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);

_Noreturn void fail(const char *file, int line, const char *promise);

#define REQUIRE(promise) ((promise) ? (void)0 : fail(__FILE__, __LINE__, #promise))

/* Yields whether a call of either library succeeded. If it did not, there must be a message. */
#define ACCEPTS(call, message) ((call) == 0 || (REQUIRE(*(message) != '\0'), false))

/* The path of a file in memory, which holds these bytes until the next call. */
const char *as_file(const uint8_t *data, size_t size_bytes);

#endif
