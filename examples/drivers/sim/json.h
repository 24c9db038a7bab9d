/* Results as JSON. A NULL value stands for a failed allocation, and is reported when written. */
#ifndef SIM_JSON_H
#define SIM_JSON_H

#include <jansson.h>

#include "common/output.h"
#include "sim/simulation.h"

enum {
    JSON_SCHEMA = 1
};

/* One core's statistics, with what was run and on which parameters. */
json_t *json_of_run(const struct simulation *simulation, size_t core_index, fusesim_config *config);

/* Writes the document, commits the output, and frees the document. */
bool json_write(json_t *document, struct output *output);

#endif
