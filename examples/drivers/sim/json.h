/* Results as JSON. A NULL value stands for a failed allocation, and is reported when written. */
#ifndef SIM_JSON_H
#define SIM_JSON_H

#include <jansson.h>

#include "common/output.h"
#include "sim/simulation.h"

enum {
    JSON_SCHEMA = 1
};

/* These add a member or an element. They take both values over, and return the first or NULL. */
json_t *json_with(json_t *object, const char *name, json_t *value);
json_t *json_followed_by(json_t *array, json_t *value);

/* One core's statistics, with what was run and on which parameters. */
json_t *json_of_run(const struct simulation *simulation, const struct model *model);

json_t *json_of_profile(const fusesim_profile *profile, uint64_t most_rows);

/* Writes the document, commits the output, and frees the document. */
bool json_write(json_t *document, struct output *output);

#endif
