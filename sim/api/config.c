/* The public face of the parameter table. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "api/handles.h"
#include "config/core_file.h"
#include "config/presets.h"
#include "fusesim/rules.h"
#include "support/sized.h"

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
    fusesim_status status = fusesim_config_load_rules(*config, NULL);
    if (status != FUSESIM_OK) {
        free(*config);
        *config = NULL;
    }
    return status;
}

void fusesim_config_destroy(fusesim_config *config)
{
    free(config);
}

const char *fusesim_config_error(const fusesim_config *config)
{
    return config ? config->error.message : "";
}

static fusesim_status load_file(fusesim_config *config, const char *path,
                                const struct diagnostic *no_preset)
{
    FILE *file = fopen(path, "re");
    if (!file && errno == ENOENT && !strpbrk(path, "./")) {
        return FAIL(&config->error, FUSESIM_ERROR_PARAMETER, "%s", no_preset->message);
    }
    if (!file) {
        return FAIL(&config->error, errno == ENOMEM ? FUSESIM_ERROR_MEMORY : FUSESIM_ERROR_IO,
                    "%s: %s", path, strerror(errno));
    }

    fusesim_status status =
        core_file_read(file, path, &config->settings, &config->rules, &config->error);
    fclose(file);
    return status;
}

fusesim_status fusesim_config_load(fusesim_config *config, const char *core)
{
    if (!config) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    if (!core) {
        return FAIL(&config->error, FUSESIM_ERROR_ARGUMENT, "no core was named");
    }

    struct diagnostic no_preset;
    const struct preset *preset = preset_find(core, &no_preset);
    if (!preset) {
        return load_file(config, core, &no_preset);
    }
    preset_apply(preset, &config->settings);
    return fusesim_config_load_rules(config, NULL);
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
    if (index >= settings_table.count || !sized_is_usable(info)) {
        return FUSESIM_ERROR_ARGUMENT;
    }

    const struct parameter *parameter = &settings_table.entries[index];
    fusesim_parameter_info filled = {
        .name = parameter->name,
        .help = parameter->help,
        .default_value = parameter->default_value,
        .minimum = parameter->minimum,
        .maximum = parameter->maximum,
        .choices = parameter->choices,
        .describes_core = describes_core(parameter),
    };
    sized_write(info, &filled, sizeof filled);
    return FUSESIM_OK;
}
