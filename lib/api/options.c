/* The public face of the option table. */
#include "api/options.h"

#include <stdlib.h>

#include "api/rules.h"
#include "support/sized.h"
#include "support/spelling.h"

struct settings settings_of(const caif_options *options)
{
    return options ? options->settings : settings_default();
}

caif_status caif_options_create(caif_options **options)
{
    if (!options) {
        return CAIF_ERROR_ARGUMENT;
    }
    *options = calloc(1, sizeof **options);
    if (!*options) {
        return CAIF_ERROR_MEMORY;
    }
    (*options)->settings = settings_default();
    return CAIF_OK;
}

void caif_options_destroy(caif_options *options)
{
    free(options);
}

const char *caif_options_error(const caif_options *options)
{
    return options ? options->error.message : "";
}

static caif_status choose_rules(caif_options *options, const char *source)
{
    struct settings *settings = &options->settings;
    enum rule_status status = rule_set_load(&settings->rule_set, source, &options->error);
    if (status == RULES_OK) {
        int shipped = shipped_set_find(source);
        settings->rules = shipped == RULE_NONE ? SHIPPED_SET_COUNT : shipped;
    }
    return status == RULES_INVALID ? CAIF_ERROR_OPTION : status_of_loading(status);
}

static caif_status choose_hints(caif_options *options, const char *source)
{
    struct settings *settings = &options->settings;
    if (names_match(source, "off")) {
        settings->hints = HINTS_OFF;
        return CAIF_OK;
    }

    struct hint_file file = {0};
    caif_status status = hint_file_load(&file, source, &options->error);
    if (status == CAIF_OK) {
        settings->hint_model = file.model;
        settings->hints = names_match(source, "default") ? HINTS_DEFAULT : HINTS_CUSTOM;
    }
    if (status == CAIF_ERROR_OPTION) {
        diagnostic_append(&options->error, "; hints must be off, default or a model's file");
    }
    arena_release(&file.arena);
    return status == CAIF_ERROR_INVALID_HINTS ? CAIF_ERROR_OPTION : status;
}

caif_status caif_options_set(caif_options *options, const char *name, const char *text)
{
    if (!options) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!name || !text) {
        return FAIL(&options->error, CAIF_ERROR_ARGUMENT, "an option needs a name and a value");
    }
    if (names_match(name, "rules")) {
        return choose_rules(options, text);
    }
    if (names_match(name, "hints")) {
        return choose_hints(options, text);
    }
    bool accepted =
        parameters_set(&settings_table, &options->settings, name, text, &options->error);
    return accepted ? CAIF_OK : CAIF_ERROR_OPTION;
}

caif_status caif_options_get(caif_options *options, const char *name, uint64_t *value)
{
    if (!options) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!name || !value) {
        return FAIL(&options->error, CAIF_ERROR_ARGUMENT,
                    "reading an option needs a name and a place for the value");
    }

    const struct parameter *option = parameters_find(&settings_table, name, &options->error);
    if (!option) {
        return CAIF_ERROR_OPTION;
    }
    *value = parameter_value(option, &options->settings);
    return CAIF_OK;
}

caif_status caif_options_set_rules(caif_options *options, const caif_rules *rules)
{
    if (!options) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!rules) {
        return FAIL(&options->error, CAIF_ERROR_ARGUMENT, "no set of rules was given");
    }
    options->settings.rule_set = rules->set;
    options->settings.rules = SHIPPED_SET_COUNT;
    return CAIF_OK;
}

caif_status caif_options_get_rules(const caif_options *options, caif_rules *rules)
{
    if (!rules) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!options) {
        return FAIL(&rules->error, CAIF_ERROR_ARGUMENT, "no options were given");
    }
    rules->set = options->settings.rule_set;
    return CAIF_OK;
}

size_t caif_option_count(void)
{
    return settings_table.count;
}

caif_status caif_option_describe(size_t index, caif_option_info *info)
{
    if (index >= settings_table.count || !sized_is_usable(info)) {
        return CAIF_ERROR_ARGUMENT;
    }

    const struct parameter *option = &settings_table.entries[index];
    caif_option_info filled = {
        .name = option->name,
        .help = option->help,
        .default_value = option->default_value,
        .minimum = option->minimum,
        .maximum = option->maximum,
        .choices = option->choices,
    };
    sized_write(info, &filled, sizeof filled);
    return CAIF_OK;
}
