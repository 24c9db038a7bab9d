/*
 * Settings that are reached by name. Each library declares one table, and its defaults, bounds,
 * parsing, help text and reference page all come from it.
 *
 * Every value is a uint64_t field of the library's settings structure.
 */
#ifndef SUPPORT_PARAMETERS_H
#define SUPPORT_PARAMETERS_H

#include "support/diagnostic.h"

struct parameter {
    const char *name;
    size_t offset; /* Of the field in the settings structure. */
    uint64_t default_value;
    uint64_t minimum;
    uint64_t maximum;
    const char *const *choices; /* The names of values 0 to `maximum`, then NULL; or NULL. */
    const char *help;
};

struct parameter_table {
    const char *noun; /* What messages call an entry: "option" or "parameter". */
    const struct parameter *entries;
    size_t count;
};

/* The choices of a switch. It also accepts true, yes, 1 and their opposites. */
extern const char *const parameter_switch[3];

void parameters_reset(const struct parameter_table *table, void *settings);

/* The entry called `name`; or NULL, with a message that suggests a similar name. */
const struct parameter *parameters_find(const struct parameter_table *table, const char *name,
                                        struct diagnostic *error);

/*
 * Parses `text` into the named field. A number may be hexadecimal, or end in K, M or G (powers of
 * 1,024, with an optional B or iB). On failure the settings are unchanged.
 */
bool parameters_set(const struct parameter_table *table, void *settings, const char *name,
                    const char *text, struct diagnostic *error);

uint64_t parameter_value(const struct parameter *parameter, const void *settings);

/* Does not check the bounds. */
void parameter_store(const struct parameter *parameter, void *settings, uint64_t value);

#endif
