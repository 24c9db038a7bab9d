/* The exact solver's results as JSON, by the rules of common/json.h. */
#ifndef COMMON_SOLUTIONS_H
#define COMMON_SOLUTIONS_H

#include <caif/exact.h>

#include "common/json.h"

/*
 * Adds the last run's functions to an array. `source` names their file, or is NULL. Without times,
 * the result is as reproducible as the code.
 */
json_t *solutions_append(json_t *functions, const caif_exact *exact, const char *source,
                         bool has_times);

/* Takes that array over. */
json_t *solutions_document(json_t *functions);

#endif
