/* One simulated core, with the configuration that made it. False means the reason was printed. */
#ifndef SIM_MODEL_H
#define SIM_MODEL_H

#include "sim/request.h"

struct model {
    const char *name; /* The preset or the file. */
    const char *mode;
    fusesim_config *config;
    fusesim_core *core;
};

/* `name` and `mode` may be NULL for the defaults. Release the model whatever the result. */
bool model_create(struct model *model, const struct request *request, const char *name,
                  const char *mode);
void model_release(struct model *model);

/* Passes on the status of a call on the model's core. */
bool model_check(const struct model *model, fusesim_status status);

/* NAN for a statistic that the core does not measure. */
double model_statistic(const struct model *model, const char *name);

uint64_t model_parameter(const struct model *model, const char *name);
fusesim_coverage model_coverage(const struct model *model);

#endif
