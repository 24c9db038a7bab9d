/* The public face of the parameter table. */
#include <stdlib.h>

#include "api/handles.h"
#include "support/spelling.h"

fusesim_status fusesim_config_create(fusesim_config **config)
{
    if (!config) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    *config = calloc(1, sizeof **config);
    if (!*config) {
        return FUSESIM_ERROR_MEMORY;
    }
    parameters_reset(&settings_table, &(*config)->settings);
    return FUSESIM_OK;
}

void fusesim_config_destroy(fusesim_config *config)
{
    free(config);
}

const char *fusesim_config_error(const fusesim_config *config)
{
    return config ? config->error.message : "";
}

fusesim_status fusesim_config_load(fusesim_config *config, const char *core)
{
    if (!config) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    if (!core) {
        return FAIL(&config->error, FUSESIM_ERROR_ARGUMENT, "no core was named");
    }
    if (!names_match(core, "gracemont")) {
        return FAIL(&config->error, FUSESIM_ERROR_PARAMETER,
                    "unknown core '%s'; the preset is gracemont", core);
    }
    parameters_reset(&settings_table, &config->settings);
    return FUSESIM_OK;
}

fusesim_status fusesim_config_set(fusesim_config *config, const char *name, const char *text)
{
    if (!config) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    if (!name || !text) {
        return FAIL(&config->error, FUSESIM_ERROR_ARGUMENT, "a parameter needs a name and a value");
    }
    bool accepted = parameters_set(&settings_table, &config->settings, name, text, &config->error);
    return accepted ? FUSESIM_OK : FUSESIM_ERROR_PARAMETER;
}

fusesim_status fusesim_config_get(fusesim_config *config, const char *name, uint64_t *value)
{
    if (!config) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    if (!name || !value) {
        return FAIL(&config->error, FUSESIM_ERROR_ARGUMENT,
                    "reading a parameter needs a name and a place for the value");
    }

    const struct parameter *parameter = parameters_find(&settings_table, name, &config->error);
    if (!parameter) {
        return FUSESIM_ERROR_PARAMETER;
    }
    *value = parameter_value(parameter, &config->settings);
    return FUSESIM_OK;
}

size_t fusesim_parameter_count(void)
{
    return settings_table.count;
}

fusesim_status fusesim_parameter_describe(size_t index, fusesim_parameter_info *info)
{
    if (index >= settings_table.count || !info || info->size < sizeof *info) {
        return FUSESIM_ERROR_ARGUMENT;
    }

    const struct parameter *parameter = &settings_table.entries[index];
    *info = (fusesim_parameter_info){
        .size = info->size,
        .name = parameter->name,
        .help = parameter->help,
        .default_value = parameter->default_value,
        .minimum = parameter->minimum,
        .maximum = parameter->maximum,
        .choices = parameter->choices,
    };
    return FUSESIM_OK;
}
