/* Results as JSON. A NULL value stands for a failed allocation, and is reported when written. */
#ifndef SIM_JSON_H
#define SIM_JSON_H

#include "common/json.h"
#include "sim/simulation.h"

enum {
    JSON_SCHEMA = 1
};

/* One core's statistics, with what was run and on which parameters. */
json_t *json_of_run(const struct simulation *simulation, const struct model *model);

json_t *json_of_profile(const fusesim_profile *profile, uint64_t most_rows);

#endif
