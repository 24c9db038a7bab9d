/* Finds a set by its name or its file, and a rule in it. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rules/opcode_set.h"
#include "rules/shipped.h"
#include "support/spelling.h"

int shipped_set_find(const char *name)
{
    for (int index = 0; shipped_set_names[index]; index++) {
        if (names_match(name, shipped_set_names[index])) {
            return index;
        }
    }
    return RULE_NONE;
}

static enum rule_status report_unreadable(const char *source, int number, struct diagnostic *error)
{
    if (number == ENOMEM) {
        return FAIL(error, RULES_OUT_OF_MEMORY, "out of memory");
    }
    if (number != ENOENT || strpbrk(source, "/.")) {
        return FAIL(error, RULES_INVALID, "cannot read '%s': %s", source, strerror(number));
    }

    struct suggestion suggestion = {.typed = source};
    for (const char *const *name = shipped_set_names; *name; name++) {
        suggestion_consider(&suggestion, *name);
    }
    suggestion_report(&suggestion, "rule set or file", error);
    for (size_t index = 0; !suggestion.best && shipped_set_names[index]; index++) {
        diagnostic_append(error, "%s%s", index ? ", " : "; the sets are ",
                          shipped_set_names[index]);
    }
    return RULES_INVALID;
}

/* Reads one byte too many from a file that is too large, so that the parser says so. */
static enum rule_status load_stream(struct rule_set *set, FILE *stream, const char *path,
                                    const char *wanted, struct diagnostic *error)
{
    char *text = calloc(RULE_TEXT_LIMIT_BYTES + 1, 1);
    if (!text) {
        return report_unreadable(path, ENOMEM, error);
    }

    enum rule_status status = RULES_OK;
    size_t text_bytes = fread(text, 1, RULE_TEXT_LIMIT_BYTES + 1, stream);
    if (ferror(stream)) {
        status = report_unreadable(path, errno, error);
    } else if (!rule_set_parse(set, text, text_bytes, path, wanted, error)) {
        status = RULES_INVALID;
    }
    free(text);
    return status;
}

/* A colon picks a set only if the whole source names no file. */
static enum rule_status load_file(struct rule_set *set, const char *source,
                                  struct diagnostic *error)
{
    char shortened[FILENAME_MAX];
    const char *path = source;
    const char *wanted = NULL;
    const char *colon = strrchr(source, ':');

    FILE *stream = fopen(source, "rbe");
    if (!stream && errno == ENOENT && colon) {
        snprintf(shortened, sizeof shortened, "%.*s", (int)(colon - source), source);
        path = shortened;
        wanted = colon + 1;
        stream = fopen(path, "rbe");
    }
    if (!stream) {
        return report_unreadable(source, errno, error);
    }

    enum rule_status status = load_stream(set, stream, path, wanted, error);
    fclose(stream);
    return status;
}

void rule_set_load_shipped(struct rule_set *set, int index)
{
    const char *text = shipped_set_texts[index];
    struct diagnostic unused;
    (void)rule_set_parse(set, text, strlen(text), shipped_set_names[index], NULL, &unused);
}

enum rule_status rule_set_load(struct rule_set *set, const char *source, struct diagnostic *error)
{
    int index = shipped_set_find(source);
    if (index == RULE_NONE) {
        return load_file(set, source, error);
    }
    rule_set_load_shipped(set, index);
    return RULES_OK;
}

int rule_set_find(const struct rule_set *set, const char *name, struct diagnostic *error)
{
    for (size_t index = 0; index < set->count; index++) {
        if (names_match(name, set->rules[index].name)) {
            return (int)index;
        }
    }

    if (error) {
        struct suggestion suggestion = {.typed = name};
        for (size_t index = 0; index < set->count; index++) {
            suggestion_consider(&suggestion, set->rules[index].name);
        }
        suggestion_report(&suggestion, "rule", error);
    }
    return RULE_NONE;
}

static void set_bit(uint64_t *mask, int index, bool value)
{
    *mask = (*mask & ~(UINT64_C(1) << index)) | (uint64_t)value << index;
}

void rule_set_enable(struct rule_set *set, int index, bool enabled)
{
    const struct rule *rule = &set->rules[index];
    FOR_EACH_OPCODE (opcode, &rule->first) {
        set_bit(&set->as_first[opcode], index, enabled);
    }
    FOR_EACH_OPCODE (opcode, &rule->second) {
        set_bit(&set->as_second[opcode], index, enabled);
    }
    set_bit(&set->enabled, index, enabled);
    set_bit(rule->is_memory_pair ? &set->memory_pairs : &set->idioms, index, enabled);
}
