/* Building and writing JSON. A NULL value stands for a failed allocation, reported when written. */
#ifndef COMMON_JSON_H
#define COMMON_JSON_H

#include <jansson.h>
#include <stdint.h>

#include "common/output.h"

/* These add a member or an element. They take both values over, and return the first or NULL. */
json_t *json_with(json_t *object, const char *name, json_t *value);
json_t *json_followed_by(json_t *array, json_t *value);
json_t *json_with_count(json_t *object, const char *name, uint64_t count);

/* JSON is Unicode, and the name of a file or symbol need not be: '?' stands for odd bytes. */
json_t *json_of_name(const char *name);

/* Writes the document, and frees it. */
bool json_print(json_t *document, struct output *output);

/* The same, and commits the output. */
bool json_write(json_t *document, struct output *output);

#endif
