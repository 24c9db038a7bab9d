/* The public face of a set of rules. */
#include "api/rules.h"

#include <stdlib.h>

#include "rules/export.h"
#include "rules/vocabulary.h"
#include "support/sized.h"

caif_status status_of_loading(enum rule_status status)
{
    if (status == RULES_OUT_OF_MEMORY) {
        return CAIF_ERROR_MEMORY;
    }
    return status == RULES_OK ? CAIF_OK : CAIF_ERROR_INVALID_RULES;
}

static caif_status refuse_arguments(caif_rules *rules, const char *missing)
{
    return rules ? FAIL(&rules->error, CAIF_ERROR_ARGUMENT, "no %s was given", missing)
                 : CAIF_ERROR_ARGUMENT;
}

const char *caif_rules_shipped(size_t index)
{
    return index < SHIPPED_SET_COUNT ? shipped_set_names[index] : NULL;
}

caif_status caif_rules_create(caif_rules **rules)
{
    if (!rules) {
        return CAIF_ERROR_ARGUMENT;
    }
    *rules = calloc(1, sizeof **rules);
    if (!*rules) {
        return CAIF_ERROR_MEMORY;
    }
    rule_set_load_shipped(&(*rules)->set, SHIPPED_SET_DEFAULT);
    return CAIF_OK;
}

void caif_rules_destroy(caif_rules *rules)
{
    if (rules) {
        free(rules->text);
    }
    free(rules);
}

const char *caif_rules_error(const caif_rules *rules)
{
    return rules ? rules->error.message : "";
}

caif_status caif_rules_load(caif_rules *rules, const char *source)
{
    if (!rules || !source) {
        return refuse_arguments(rules, "name or file");
    }
    return status_of_loading(rule_set_load(&rules->set, source, &rules->error));
}

caif_status caif_rules_parse(caif_rules *rules, const char *name, const char *text,
                             size_t text_bytes)
{
    if (!rules || !name || !text) {
        return refuse_arguments(rules, name ? "text" : "name");
    }
    bool is_read = rule_set_parse(&rules->set, text, text_bytes, name, NULL, &rules->error);
    return is_read ? CAIF_OK : CAIF_ERROR_INVALID_RULES;
}

const char *caif_rules_name(const caif_rules *rules)
{
    return rules ? rules->set.name : "";
}

const char *caif_rules_description(const caif_rules *rules)
{
    return rules ? rules->set.description : "";
}

size_t caif_rules_count(const caif_rules *rules)
{
    return rules ? rules->set.count : 0;
}

caif_status caif_rules_describe(const caif_rules *rules, size_t index, caif_rule_info *info)
{
    if (index >= caif_rules_count(rules) || !sized_is_usable(info)) {
        return CAIF_ERROR_ARGUMENT;
    }

    const struct rule *rule = &rules->set.rules[index];
    caif_rule_info filled = {
        .name = rule->name,
        .llvm_feature = rule->llvm_feature[0] != '\0' ? rule->llvm_feature : NULL,
        .unit = rule->unit != RULE_DEFAULT_UNIT ? unit_names[rule->unit] : NULL,
        .latency_cycles = rule->latency_cycles,
        .read_ports = rule->read_ports,
        .write_ports = rule->write_ports,
        .is_memory_pair = rule->is_memory_pair,
        .is_enabled = rule_is_enabled(&rules->set, (int)index),
    };
    sized_write(info, &filled, sizeof filled);
    return CAIF_OK;
}

bool caif_rules_has(const caif_rules *rules, const char *name)
{
    int index = rules && name ? rule_set_find(&rules->set, name, NULL) : RULE_NONE;
    return index != RULE_NONE && rule_is_enabled(&rules->set, index);
}

caif_status caif_rules_enable(caif_rules *rules, const char *name, bool enabled)
{
    if (!rules || !name) {
        return refuse_arguments(rules, "rule's name");
    }

    int index = rule_set_find(&rules->set, name, &rules->error);
    if (index == RULE_NONE) {
        return CAIF_ERROR_OPTION;
    }
    rule_set_enable(&rules->set, index, enabled);
    return CAIF_OK;
}

size_t caif_rules_match(const caif_rules *rules, uint32_t first, uint32_t second)
{
    struct riscv_instruction halves[2];
    if (!rules || !riscv_decode(first, &halves[0]) || !riscv_decode(second, &halves[1])) {
        return CAIF_NO_RULE;
    }
    int index = rules_match(&rules->set, &halves[0], &halves[1]);
    return index == RULE_NONE ? CAIF_NO_RULE : (size_t)index;
}

static caif_status reserve_text(caif_rules *rules, size_t text_bytes)
{
    char *text = calloc(text_bytes, 1);
    if (!text) {
        return FAIL(&rules->error, CAIF_ERROR_MEMORY, "out of memory");
    }
    free(rules->text);
    rules->text = text;
    return CAIF_OK;
}

caif_status caif_rules_show(caif_rules *rules, const char **text)
{
    if (!rules || !text) {
        return refuse_arguments(rules, "place for the text");
    }

    size_t text_bytes = rule_set_show(&rules->set, NULL, 0) + 1;
    caif_status status = reserve_text(rules, text_bytes);
    if (status == CAIF_OK) {
        rule_set_show(&rules->set, rules->text, text_bytes);
        *text = rules->text;
    }
    return status;
}

/* Writes the records, a terminator and the notes. Returns where the notes start. */
static size_t export_both(struct writer *out, const struct rule_set *set)
{
    export_records(out, set);
    size_t notes_start = ++out->length;
    export_notes(out, set);
    return notes_start;
}

caif_status caif_rules_export(caif_rules *rules, const char **text, const char **notes)
{
    if (!rules || !text) {
        return refuse_arguments(rules, "place for the text");
    }

    struct writer counter = {0};
    size_t notes_start = export_both(&counter, &rules->set);
    caif_status status = reserve_text(rules, counter.length + 1);
    if (status != CAIF_OK) {
        return status;
    }

    export_both(&(struct writer){.text = rules->text, .text_bytes = counter.length + 1},
                &rules->set);
    *text = rules->text;
    if (notes) {
        *notes = rules->text + notes_start;
    }
    return CAIF_OK;
}
