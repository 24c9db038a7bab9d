/* One simulated core, with the configuration that made it. False means the reason was printed. */
#ifndef SIM_MODEL_H
#define SIM_MODEL_H

#include "sim/request.h"

/* What the models of one comparison differ in. NULL stands for the default. */
struct variant {
    const char *core;
    const char *mode;
    const char *rules;
};

struct model {
    const char *name; /* The preset or the file. */
    const char *mode;
    char fusion_label[80]; /* The mode, the chosen set that replaces it, or both. */
    fusesim_config *config;
    fusesim_core *core;
};

/* For a subcommand with one model. */
struct variant last_variant(const struct request *request);

/* Release the model whatever the result. */
bool model_create(struct model *model, const struct request *request, struct variant variant);
void model_release(struct model *model);

/* Passes on the status of a call on the model's core. */
bool model_check(const struct model *model, fusesim_status status);

/* NAN for a statistic that the core does not measure. */
double model_statistic(const struct model *model, const char *name);

fusesim_rule_set_info model_rule_set(const struct model *model);

/* False, without a message, past the last rule. */
bool model_rule(const struct model *model, size_t index, fusesim_rule_info *rule);

uint64_t model_rule_pairs(const struct model *model, const char *rule);
bool model_predicts_pairs(const struct model *model);
bool model_has_idioms(const struct model *model);

uint64_t model_parameter(const struct model *model, const char *name);
fusesim_coverage model_coverage(const struct model *model);

#endif
