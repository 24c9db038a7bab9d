#include "sim/model.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/message.h"

/* A parameter without a value stays as it is. */
static bool set(fusesim_config *config, const char *name, const char *value)
{
    return !value || fusesim_config_set(config, name, value) == FUSESIM_OK ||
           message_error("%s", fusesim_config_error(config));
}

static bool switch_rule(fusesim_config *config, const char *name, const char *state)
{
    bool enabled = strcasecmp(state, "on") == 0;
    if (!enabled && strcasecmp(state, "off") != 0) {
        return message_error("--rule %s must be on or off, not '%s'", name, state);
    }
    return fusesim_config_enable_rule(config, name, enabled) == FUSESIM_OK ||
           message_error("%s", fusesim_config_error(config));
}

typedef bool setter(fusesim_config *config, const char *name, const char *value);

static bool assign(fusesim_config *config, const char *assignment, setter *apply, const char *usage)
{
    const char *equals = strchr(assignment, '=');
    if (!equals) {
        return message_error("%s, not '%s'", usage, assignment);
    }

    char *name = strndup(assignment, equals - assignment);
    bool assigned = name ? apply(config, name, equals + 1) : message_error("out of memory");
    free(name);
    return assigned;
}

static bool assign_all(fusesim_config *config, const struct word_list *assignments, setter *apply,
                       const char *usage)
{
    for (size_t index = 0; index < assignments->count; index++) {
        if (!assign(config, assignments->words[index], apply, usage)) {
            return false;
        }
    }
    return true;
}

static bool set_limits(fusesim_config *config, const struct request *request)
{
    char instructions[sizeof "18446744073709551615"];
    snprintf(instructions, sizeof instructions, "%" PRIu64, request->most_instructions.value);
    return set(config, "guest_memory_bytes", request->most_memory) &&
           set(config, "guest_instructions",
               request->most_instructions.is_given ? instructions : NULL);
}

/* The core comes first and the changes after it, in whatever order they were typed. */
static bool configure(struct model *model, const struct request *request, struct variant variant)
{
    fusesim_config *config = model->config;
    if (fusesim_config_load(config, model->name) != FUSESIM_OK ||
        (variant.rules && fusesim_config_load_rules(config, variant.rules) != FUSESIM_OK)) {
        return message_error("%s", fusesim_config_error(config));
    }
    return assign_all(config, &request->rule_switches, switch_rule,
                      "--rule needs NAME=on or NAME=off") &&
           assign_all(config, &request->assignments, set, "--set needs NAME=VALUE") &&
           set(config, "fusion", variant.mode) &&
           set(config, "functional", request->functional ? "on" : NULL) &&
           set_limits(config, request);
}

static const char *mode_name(const struct model *model)
{
    fusesim_parameter_info info = {.size = sizeof info};
    for (size_t index = 0; fusesim_parameter_describe(index, &info) == FUSESIM_OK; index++) {
        if (strcmp(info.name, "fusion") == 0) {
            return info.choices[model_parameter(model, info.name)];
        }
    }
    return "";
}

static void label_fusion(struct model *model)
{
    fusesim_rule_set_info set = model_rule_set(model);
    bool names_set = set.source[0] != '\0' && strcmp(model->mode, "none") != 0;
    bool names_mode = !names_set || model_predicts_pairs(model);
    snprintf(model->fusion_label, sizeof model->fusion_label, "%s%s%s", names_set ? set.name : "",
             names_set && names_mode ? "+" : "", names_mode ? model->mode : "");
}

struct variant last_variant(const struct request *request)
{
    return (struct variant){last_word(&request->cores), last_word(&request->modes),
                            last_word(&request->rule_sets)};
}

bool model_create(struct model *model, const struct request *request, struct variant variant)
{
    *model = (struct model){.name = variant.core ? variant.core : "gracemont"};
    if (fusesim_config_create(&model->config) != FUSESIM_OK) {
        return message_error("out of memory");
    }
    if (!configure(model, request, variant)) {
        return false;
    }

    model->mode = mode_name(model);
    label_fusion(model);
    return fusesim_core_create(model->config, &model->core) == FUSESIM_OK ||
           message_error("%s", fusesim_config_error(model->config));
}

void model_release(struct model *model)
{
    fusesim_core_destroy(model->core);
    fusesim_config_destroy(model->config);
}

bool model_check(const struct model *model, fusesim_status status)
{
    return status == FUSESIM_OK || message_error("%s", fusesim_core_error(model->core));
}

double model_statistic(const struct model *model, const char *name)
{
    double value;
    return fusesim_core_statistic(model->core, name, &value) == FUSESIM_OK ? value : NAN;
}

fusesim_rule_set_info model_rule_set(const struct model *model)
{
    fusesim_rule_set_info set = {.size = sizeof set};
    fusesim_config_describe_rule_set(model->config, &set);
    return set;
}

bool model_rule(const struct model *model, size_t index, fusesim_rule_info *rule)
{
    rule->size = sizeof *rule;
    return fusesim_config_describe_rule(model->config, index, rule) == FUSESIM_OK;
}

uint64_t model_rule_pairs(const struct model *model, const char *rule)
{
    char name[128];
    snprintf(name, sizeof name, "rules.%s", rule);
    double pairs = 0;
    fusesim_core_statistic(model->core, name, &pairs);
    return (uint64_t)pairs;
}

bool model_predicts_pairs(const struct model *model)
{
    return strcmp(model->mode, "cons") == 0 || strcmp(model->mode, "helios") == 0;
}

bool model_has_idioms(const struct model *model)
{
    fusesim_rule_info rule;
    for (size_t index = 0; model_rule(model, index, &rule); index++) {
        if (!rule.is_memory_pair) {
            return true;
        }
    }
    return false;
}

uint64_t model_parameter(const struct model *model, const char *name)
{
    uint64_t value = 0;
    fusesim_config_get(model->config, name, &value);
    return value;
}

fusesim_coverage model_coverage(const struct model *model)
{
    fusesim_coverage coverage = {.size = sizeof coverage};
    fusesim_core_get_coverage(model->core, &coverage);
    return coverage;
}
