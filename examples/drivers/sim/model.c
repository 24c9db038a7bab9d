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

static bool assign(fusesim_config *config, const char *assignment)
{
    const char *equals = strchr(assignment, '=');
    if (!equals) {
        return message_error("--set needs NAME=VALUE, not '%s'", assignment);
    }

    char *name = strndup(assignment, equals - assignment);
    bool assigned = name ? set(config, name, equals + 1) : message_error("out of memory");
    free(name);
    return assigned;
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
static bool configure(struct model *model, const struct request *request, const char *mode)
{
    fusesim_config *config = model->config;
    if (fusesim_config_load(config, model->name) != FUSESIM_OK) {
        return message_error("%s", fusesim_config_error(config));
    }
    for (size_t index = 0; index < request->assignments.count; index++) {
        if (!assign(config, request->assignments.words[index])) {
            return false;
        }
    }
    return set(config, "fusion", mode) &&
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

bool model_create(struct model *model, const struct request *request, const char *name,
                  const char *mode)
{
    *model = (struct model){.name = name ? name : "gracemont"};
    if (fusesim_config_create(&model->config) != FUSESIM_OK) {
        return message_error("out of memory");
    }
    if (!configure(model, request, mode)) {
        return false;
    }

    model->mode = mode_name(model);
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
