#include "config/rule_choice.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "rules/shipped.h"

/* Of a store pair, and of a load pair. */
enum {
    PREDICTED_PAIR_READS = 3,
    PREDICTED_PAIR_WRITES = 2
};

static const char contiguous_set[] = "cons-sbr";
static const char nearby_set[] = "cons-sbr64";

static fusesim_status load_set(struct rule_set *set, const char *source, struct diagnostic *error)
{
    enum rule_status status = rule_set_load(set, source, error);
    if (status == RULES_OUT_OF_MEMORY) {
        return FAIL(error, FUSESIM_ERROR_MEMORY, "out of memory");
    }
    return status == RULES_OK ? FUSESIM_OK : FUSESIM_ERROR_PARAMETER;
}

/* A caller may pass back what the choice told it, so the two can overlap. */
static void copy_path(char place[PATH_MAX], const char *text, size_t length)
{
    length = min_u64(length, PATH_MAX - 1);
    memmove(place, text, length);
    place[length] = '\0';
}

/* How much of a source that has loaded is a file's path: none, all, or what precedes ":SET". */
static size_t file_length(const char *source)
{
    if (source[0] == '\0' || shipped_set_find(source) != RULE_NONE) {
        return 0;
    }
    const char *colon = strrchr(source, ':');
    return colon && access(source, F_OK) != 0 ? (size_t)(colon - source) : strlen(source);
}

fusesim_status rule_choice_load(struct rule_choice *choice, const char *source,
                                struct diagnostic *error)
{
    fusesim_status status = load_set(&choice->set, source ? source : nearby_set, error);
    if (status == FUSESIM_OK) {
        copy_path(choice->source, source ? source : "", source ? strlen(source) : 0);
        copy_path(choice->file, choice->source, file_length(choice->source));
    }
    return status;
}

fusesim_status rule_choice_parse(struct rule_choice *choice, const char *source, const char *text,
                                 size_t text_bytes, const char *wanted, struct diagnostic *error)
{
    if (!rule_set_parse(&choice->set, text, text_bytes, source, wanted, error)) {
        return FUSESIM_ERROR_PARAMETER;
    }
    copy_path(choice->source, source, strlen(source));
    choice->file[0] = '\0';
    return FUSESIM_OK;
}

fusesim_status rule_choice_enable(struct rule_choice *choice, const char *name, bool enabled,
                                  struct diagnostic *error)
{
    int index = rule_set_find(&choice->set, name, error);
    if (index == RULE_NONE) {
        return FUSESIM_ERROR_PARAMETER;
    }
    rule_set_enable(&choice->set, index, enabled);
    return FUSESIM_OK;
}

static bool is_modes_own(const struct rule_choice *choice)
{
    return choice->source[0] == '\0';
}

const char *rule_choice_name(const struct rule_choice *choice, const struct settings *settings)
{
    return is_modes_own(choice) && settings->fusion == FUSION_CONS_SBR ? contiguous_set
                                                                       : choice->set.name;
}

static bool has_ports(const struct settings *settings, const char *user, unsigned reads,
                      unsigned writes, struct diagnostic *error)
{
    if (reads > settings->register_read_ports) {
        return FAIL(error, false,
                    "%s reads up to %u registers, but register_read_ports is %" PRIu64, user, reads,
                    settings->register_read_ports);
    }
    return writes <= settings->register_write_ports ||
           FAIL(error, false, "%s writes up to %u registers, but register_write_ports is %" PRIu64,
                user, writes, settings->register_write_ports);
}

bool rule_choice_check(const struct rule_choice *choice, const struct settings *settings,
                       struct diagnostic *error)
{
    uint64_t in_force = settings->fusion == FUSION_NONE ? 0 : choice->set.enabled;
    for (; in_force != 0; in_force &= in_force - 1) {
        const struct rule *rule = &choice->set.rules[__builtin_ctzll(in_force)];
        char user[RULE_NAME_BYTES + sizeof "the rule ''"];
        snprintf(user, sizeof user, "the rule '%s'", rule->name);
        if (!has_ports(settings, user, rule->read_ports, rule->write_ports, error)) {
            diagnostic_append(error, "; raise that, narrow the rule, or switch it off");
            return false;
        }
    }
    return settings->fusion < FUSION_CONS ||
           has_ports(settings, "a predicted pair", PREDICTED_PAIR_READS, PREDICTED_PAIR_WRITES,
                     error);
}

/* The span of a mode's own pairs is the core's pair_span_bytes, also where that is over 64. */
static fusesim_status load_modes_own(const struct settings *settings, struct rule_set *rules,
                                     struct diagnostic *error)
{
    fusesim_status status =
        load_set(rules, settings->fusion == FUSION_CONS_SBR ? contiguous_set : nearby_set, error);
    for (size_t index = 0; status == FUSESIM_OK && index < rules->count; index++) {
        rules->rules[index].span_bytes = (int32_t)settings->pair_span_bytes;
    }
    return status;
}

fusesim_status rule_choice_resolve(const struct rule_choice *choice,
                                   const struct settings *settings, struct rule_set *rules,
                                   struct diagnostic *error)
{
    if (!rule_choice_check(choice, settings, error)) {
        return FUSESIM_ERROR_PARAMETER;
    }

    *rules = choice->set;
    fusesim_status status =
        is_modes_own(choice) ? load_modes_own(settings, rules, error) : FUSESIM_OK;
    for (int index = 0; index < (int)rules->count; index++) {
        rule_set_enable(rules, index,
                        settings->fusion != FUSION_NONE && rule_is_enabled(&choice->set, index));
    }
    return status;
}
