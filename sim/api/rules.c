/* The public face of a configuration's fusion rules. */
#include "fusesim/rules.h"

#include "api/handles.h"
#include "support/sized.h"

fusesim_status fusesim_config_load_rules(fusesim_config *config, const char *source)
{
    return config ? rule_choice_load(&config->rules, source, &config->error)
                  : FUSESIM_ERROR_ARGUMENT;
}

fusesim_status fusesim_config_parse_rules(fusesim_config *config, const char *name,
                                          const char *text, size_t text_bytes, const char *set_name)
{
    if (!config) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    if (!text || !name || name[0] == '\0') {
        return FAIL(&config->error, FUSESIM_ERROR_ARGUMENT, "rules need a text and a name for it");
    }
    return rule_choice_parse(&config->rules, name, text, text_bytes, set_name, &config->error);
}

fusesim_status fusesim_config_enable_rule(fusesim_config *config, const char *name, bool enabled)
{
    if (!config) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    if (!name) {
        return FAIL(&config->error, FUSESIM_ERROR_ARGUMENT, "no rule was named");
    }
    return rule_choice_enable(&config->rules, name, enabled, &config->error);
}

fusesim_status fusesim_config_describe_rule_set(const fusesim_config *config,
                                                fusesim_rule_set_info *info)
{
    if (!config || !sized_is_usable(info)) {
        return FUSESIM_ERROR_ARGUMENT;
    }

    fusesim_rule_set_info filled = {
        .name = rule_choice_name(&config->rules, &config->settings),
        .source = config->rules.source,
        .file = config->rules.file,
        .rule_count = config->rules.set.count,
    };
    sized_write(info, &filled, sizeof filled);
    return FUSESIM_OK;
}

fusesim_status fusesim_config_describe_rule(const fusesim_config *config, size_t index,
                                            fusesim_rule_info *info)
{
    if (!config || index >= config->rules.set.count || !sized_is_usable(info)) {
        return FUSESIM_ERROR_ARGUMENT;
    }

    const struct rule *rule = &config->rules.set.rules[index];
    fusesim_rule_info filled = {
        .name = rule->name,
        .is_enabled = rule_is_enabled(&config->rules.set, (int)index),
        .is_memory_pair = rule->is_memory_pair,
        .read_ports = rule->read_ports,
        .write_ports = rule->write_ports,
    };
    sized_write(info, &filled, sizeof filled);
    return FUSESIM_OK;
}
