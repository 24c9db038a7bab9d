#include "support/parameters.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "support/spelling.h"

const char *const parameter_switch[3] = {"off", "on", NULL};

void parameter_store(const struct parameter *parameter, void *settings, uint64_t value)
{
    memcpy((char *)settings + parameter->offset, &value, sizeof value);
}

uint64_t parameter_value(const struct parameter *parameter, const void *settings)
{
    uint64_t value;
    memcpy(&value, (const char *)settings + parameter->offset, sizeof value);
    return value;
}

void parameters_reset(const struct parameter_table *table, void *settings)
{
    for (size_t index = 0; index < table->count; index++) {
        parameter_store(&table->entries[index], settings, table->entries[index].default_value);
    }
}

const struct parameter *parameters_find(const struct parameter_table *table, const char *name,
                                        struct diagnostic *error)
{
    for (size_t index = 0; index < table->count; index++) {
        if (names_match(name, table->entries[index].name)) {
            return &table->entries[index];
        }
    }

    struct suggestion suggestion = {.typed = name};
    for (size_t index = 0; index < table->count; index++) {
        suggestion_consider(&suggestion, table->entries[index].name);
    }
    suggestion_report(&suggestion, table->noun, error);
    return NULL;
}

static bool find_word(const char *const *words, const char *text, uint64_t *position)
{
    for (uint64_t index = 0; words[index]; index++) {
        if (names_match(text, words[index])) {
            *position = index;
            return true;
        }
    }
    return false;
}

static bool parse_choice(const struct parameter *parameter, const char *text, uint64_t *value)
{
    static const char *const switch_synonyms[] = {"false", "true", "no", "yes", "0", "1", NULL};

    if (parameter->choices == parameter_switch && find_word(switch_synonyms, text, value)) {
        *value %= 2;
        return true;
    }
    return find_word(parameter->choices, text, value);
}

static bool parse_scale(const char *suffix, uint64_t *scale)
{
    enum {
        SPELLINGS = 3
    };
    static const char *const suffixes[] = {"k",   "kb", "kib", "m",   "mb",
                                           "mib", "g",  "gb",  "gib", NULL};

    uint64_t position;
    if (find_word(suffixes, suffix + strspn(suffix, " "), &position)) {
        *scale = UINT64_C(1) << (10 * (1 + position / SPELLINGS));
        return true;
    }
    *scale = 1;
    return *suffix == '\0';
}

static bool parse_number(const struct parameter *parameter, const char *text, uint64_t *value)
{
    /* strtoull alone would accept a sign, and read a leading zero as octal. */
    if (text[0] < '0' || text[0] > '9') {
        return false;
    }
    bool hexadecimal = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');

    char *suffix;
    errno = 0;
    uint64_t digits = strtoull(text, &suffix, hexadecimal ? 16 : 10);
    uint64_t scale;
    return errno == 0 && parse_scale(suffix, &scale) &&
           !__builtin_mul_overflow(digits, scale, value) && *value >= parameter->minimum &&
           *value <= parameter->maximum;
}

static void explain_refusal(const struct parameter *parameter, const char *text,
                            struct diagnostic *error)
{
    diagnostic_set(error, "%s must be ", parameter->name);
    if (parameter->choices) {
        for (size_t index = 0; parameter->choices[index]; index++) {
            const char *separator = parameter->choices[index + 1] ? ", " : " or ";
            diagnostic_append(error, "%s%s", index > 0 ? separator : "", parameter->choices[index]);
        }
    } else {
        diagnostic_append(error, "a whole number from %" PRIu64 " to %" PRIu64, parameter->minimum,
                          parameter->maximum);
    }
    diagnostic_append(error, ", not '%s'", text);
}

bool parameters_set(const struct parameter_table *table, void *settings, const char *name,
                    const char *text, struct diagnostic *error)
{
    const struct parameter *parameter = parameters_find(table, name, error);
    if (!parameter) {
        return false;
    }

    uint64_t value;
    if (!(parameter->choices ? parse_choice : parse_number)(parameter, text, &value)) {
        explain_refusal(parameter, text, error);
        return false;
    }
    parameter_store(parameter, settings, value);
    return true;
}
