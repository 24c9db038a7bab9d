/* Whole files in memory. A function that returns false has printed the reason. */
#ifndef COMMON_INPUT_H
#define COMMON_INPUT_H

#include <stdbool.h>
#include <stddef.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define BITCODE_MAGIC "BC\xC0\xDE"

enum {
    INPUT_LIMIT_MIB = 1024
};

/* What messages call the input. */
const char *input_name(const char *path);

/* "-" is stdin. The caller frees `*text`, which has a terminator and is NULL after a failure. */
bool input_read(const char *path, char **text, size_t *size_bytes);

/* The same, with a limit other than INPUT_LIMIT_MIB. */
bool input_read_within(size_t limit_mib, const char *path, char **text, size_t *size_bytes);

#endif
