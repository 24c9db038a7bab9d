/*
 * Reads a core file. Its keys are gathered first and laid over the preset afterwards, so their
 * order does not matter, except that the version comes first: it says how to read the rest.
 */
#include "config/core_file.h"

#include <errno.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "config/ini_lines.h"
#include "config/presets.h"
#include "fusesim/config.h"
#include "rules/shipped.h"
#include "support/spelling.h"

enum {
    MOST_PARAMETERS = sizeof(struct settings) / sizeof(uint64_t)
};

/* A key whose value is text. */
struct text_key {
    unsigned line; /* 0 if it was not given. */
    char text[PATH_MAX];
};

struct reader {
    const char *path;
    struct ini_lines lines;
    const struct preset *preset;
    struct settings values;
    struct text_key rules;
    struct text_key rules_off;

    /* Where each key was given; 0 if it was not. */
    unsigned version_line;
    unsigned preset_line;
    unsigned parameter_lines[MOST_PARAMETERS];

    fusesim_status status;
    unsigned error_line; /* 0 if the error is the whole file's. */
    struct diagnostic error;
};

static fusesim_status note_key(struct reader *reader, const char *name, unsigned *line)
{
    if (*line != 0) {
        return FAIL(&reader->error, FUSESIM_ERROR_FORMAT, "%s is already set on line %u", name,
                    *line);
    }
    *line = reader->lines.number;
    return FUSESIM_OK;
}

static fusesim_status read_version(struct reader *reader, const char *text)
{
    unsigned long version = strtoul(text, NULL, 10);
    if (text[strspn(text, "0123456789")] != '\0' || version == 0) {
        return FAIL(&reader->error, FUSESIM_ERROR_FORMAT,
                    "version must be a whole number such as %d, not '%s'",
                    FUSESIM_CORE_FILE_VERSION, text);
    }
    if (version > FUSESIM_CORE_FILE_VERSION) {
        return FAIL(&reader->error, FUSESIM_ERROR_UNSUPPORTED,
                    "version %s needs a newer fusesim; this one reads up to version %d", text,
                    FUSESIM_CORE_FILE_VERSION);
    }
    return note_key(reader, "version", &reader->version_line);
}

static fusesim_status read_preset(struct reader *reader, const char *text)
{
    reader->preset = preset_find(text, &reader->error);
    return reader->preset ? note_key(reader, "preset", &reader->preset_line)
                          : FUSESIM_ERROR_PARAMETER;
}

static fusesim_status read_text(struct reader *reader, const char *name, const char *text,
                                struct text_key *key)
{
    if (text[0] == '\0') {
        return FAIL(&reader->error, FUSESIM_ERROR_PARAMETER, "%s needs a value", name);
    }
    snprintf(key->text, sizeof key->text, "%s", text);
    return note_key(reader, name, &key->line);
}

static fusesim_status report_unknown_key(struct reader *reader, const char *name)
{
    struct suggestion suggestion = {.typed = name};
    suggestion_consider(&suggestion, "preset");
    suggestion_consider(&suggestion, "rules");
    suggestion_consider(&suggestion, "rules_off");
    for (size_t index = 0; index < settings_table.count; index++) {
        suggestion_consider(&suggestion, settings_table.entries[index].name);
    }
    suggestion_report(&suggestion, "key", &reader->error);
    return FUSESIM_ERROR_PARAMETER;
}

static fusesim_status read_parameter(struct reader *reader, const char *name, const char *text)
{
    const struct parameter *parameter = parameters_find(&settings_table, name, &reader->error);
    if (!parameter) {
        return report_unknown_key(reader, name);
    }
    if (!describes_core(parameter)) {
        return FAIL(&reader->error, FUSESIM_ERROR_PARAMETER,
                    "%s belongs to a run and not to a core; set it outside the file",
                    parameter->name);
    }
    if (!parameters_set(&settings_table, &reader->values, name, text, &reader->error)) {
        return FUSESIM_ERROR_PARAMETER;
    }
    return note_key(reader, parameter->name,
                    &reader->parameter_lines[parameter - settings_table.entries]);
}

static fusesim_status report_missing_version(struct reader *reader)
{
    return FAIL(&reader->error, FUSESIM_ERROR_FORMAT,
                "a core file's first key must be 'version = %d'", FUSESIM_CORE_FILE_VERSION);
}

static fusesim_status read_key(struct reader *reader, const char *section, const char *name,
                               const char *text)
{
    if (section[0] != '\0' && !names_match(section, "core")) {
        return FAIL(&reader->error, FUSESIM_ERROR_FORMAT,
                    "%s is in the unknown section [%s]; the only one is [core]", name, section);
    }
    if (names_match(name, "version")) {
        return read_version(reader, text);
    }
    if (reader->version_line == 0) {
        return report_missing_version(reader);
    }
    if (names_match(name, "rules")) {
        return read_text(reader, "rules", text, &reader->rules);
    }
    if (names_match(name, "rules_off")) {
        return read_text(reader, "rules_off", text, &reader->rules_off);
    }
    return names_match(name, "preset") ? read_preset(reader, text)
                                       : read_parameter(reader, name, text);
}

static int on_key(void *context, const char *section, const char *name, const char *text)
{
    struct reader *reader = context;
    reader->status = read_key(reader, ini_lines_restore(section).text, ini_lines_restore(name).text,
                              ini_lines_restore(text).text);
    return reader->status == FUSESIM_OK;
}

static char *on_line_wanted(char *line, int line_bytes, void *context)
{
    struct reader *reader = context;
    return reader->status == FUSESIM_OK ? ini_lines_next(&reader->lines, line, line_bytes) : NULL;
}

static fusesim_status gather(struct reader *reader)
{
    int first_bad_line = ini_parse_stream(on_line_wanted, reader, on_key, reader);
    if (first_bad_line < 0) {
        return FAIL(&reader->error, FUSESIM_ERROR_MEMORY, "out of memory");
    }
    if (ferror(reader->lines.file)) {
        return FAIL(&reader->error, FUSESIM_ERROR_IO, "%s", strerror(errno));
    }

    /* inih reads on after a line that it cannot parse, and we stop at one that we refuse. */
    reader->error_line = first_bad_line;
    if (reader->status != FUSESIM_OK && reader->error_line == reader->lines.number) {
        return reader->status;
    }
    if (first_bad_line > 0) {
        return FAIL(&reader->error, FUSESIM_ERROR_FORMAT, "expected 'name = value' or '[core]'");
    }
    if (reader->lines.fault) {
        reader->error_line = reader->lines.number;
        return FAIL(&reader->error, FUSESIM_ERROR_FORMAT, "%s", reader->lines.fault);
    }
    return reader->version_line != 0 ? FUSESIM_OK : report_missing_version(reader);
}

/* The last line that sets one of the parameters which the message names. */
static unsigned line_at_fault(const struct reader *reader)
{
    unsigned line = 0;
    for (size_t index = 0; index < settings_table.count; index++) {
        if (strstr(reader->error.message, settings_table.entries[index].name)) {
            line = max_u64(line, reader->parameter_lines[index]);
        }
    }
    return line;
}

static void apply(const struct reader *reader, struct settings *settings)
{
    preset_apply(reader->preset, settings);
    for (size_t index = 0; index < settings_table.count; index++) {
        const struct parameter *parameter = &settings_table.entries[index];
        if (reader->parameter_lines[index] != 0) {
            parameter_store(parameter, settings, parameter_value(parameter, &reader->values));
        }
    }
}

/* A rule file's path starts from the core file's folder. */
static fusesim_status load_rules(struct reader *reader, struct rule_choice *rules)
{
    const char *source = reader->rules.text;
    reader->error_line = reader->rules.line;
    if (reader->rules.line == 0) {
        return rule_choice_load(rules, NULL, &reader->error);
    }

    const char *slash = strrchr(reader->path, '/');
    bool is_relative = slash && source[0] != '/' && shipped_set_find(source) == RULE_NONE;
    int folder_length = is_relative ? (int)(slash + 1 - reader->path) : 0;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", folder_length, reader->path, source);

    /* A bare word that is no file is more likely a misspelt set, and gets a suggestion. */
    bool is_bare = !strpbrk(source, "./:") && access(path, F_OK) != 0 && access(source, F_OK) != 0;
    return rule_choice_load(rules, is_bare ? source : path, &reader->error);
}

static fusesim_status choose_rules(struct reader *reader, struct rule_choice *rules)
{
    static const char separators[] = ", \t";
    fusesim_status status = load_rules(reader, rules);
    char *rest;
    for (const char *name = strtok_r(reader->rules_off.text, separators, &rest);
         name && status == FUSESIM_OK; name = strtok_r(NULL, separators, &rest)) {
        reader->error_line = reader->rules_off.line;
        status = rule_choice_enable(rules, name, false, &reader->error);
    }
    return status;
}

/* The core is tried on its own: the run's other settings are not the file's to answer for. */
static fusesim_status build_core(struct reader *reader, struct settings *settings,
                                 struct rule_choice *rules)
{
    struct rule_choice chosen;
    fusesim_status status = choose_rules(reader, &chosen);
    if (status != FUSESIM_OK) {
        return status;
    }

    struct settings core;
    parameters_reset(&settings_table, &core);
    apply(reader, &core);
    if (!settings_check(&core, &reader->error)) {
        reader->error_line = line_at_fault(reader);
        return FUSESIM_ERROR_PARAMETER;
    }
    if (!rule_choice_check(&chosen, &core, &reader->error)) {
        reader->error_line = max_u64(line_at_fault(reader), reader->rules.line);
        return FUSESIM_ERROR_PARAMETER;
    }

    apply(reader, settings);
    *rules = chosen;
    return FUSESIM_OK;
}

fusesim_status core_file_read(FILE *file, const char *path, struct settings *settings,
                              struct rule_choice *rules, struct diagnostic *error)
{
    struct reader reader = {.path = path, .lines.file = file, .preset = default_preset};
    fusesim_status status = gather(&reader);
    if (status == FUSESIM_OK) {
        status = build_core(&reader, settings, rules);
    }

    if (status != FUSESIM_OK && reader.error_line != 0) {
        diagnostic_set(error, "%s:%u: %s", path, reader.error_line, reader.error.message);
    } else if (status != FUSESIM_OK) {
        diagnostic_set(error, "%s: %s", path, reader.error.message);
    }
    return status;
}
