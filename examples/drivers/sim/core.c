/* fusesim core: prints the core that the options describe, as a core file. */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/message.h"
#include "sim/model.h"
#include "sim/subcommands.h"

enum {
    MOST_LINE_BYTES = 198, /* What the reader of core files takes. */
    COMMENT_COLUMN = 34,
    KIB = 1024,
};

static int print_value(const fusesim_parameter_info *info, uint64_t value)
{
    if (info->choices) {
        return printf("%s", info->choices[value]);
    }
    bool is_whole_kib = strstr(info->name, "_bytes") && value >= KIB && value % KIB == 0;
    return printf("%" PRIu64 "%s", is_whole_kib ? value / KIB : value, is_whole_kib ? "K" : "");
}

/* What a core file says of its rules. A line is empty where there is nothing to say. */
struct rule_lines {
    char source[MOST_LINE_BYTES + 1];
    char switches[MOST_LINE_BYTES + 1];
};

/* Even between quotes, the reader changes a no-break or last space, and refuses a control byte. */
static bool survives_reading(const char *path)
{
    for (const char *letter = path; *letter != '\0'; letter++) {
        if ((unsigned char)*letter < ' ' || (*letter == ' ' && letter[1] == '\0')) {
            return false;
        }
    }
    return !strstr(path, "\xc2\xa0");
}

/* What to put around a path, so that it reads back; NULL if nothing will do. */
static const char *quote_for(const char *path)
{
    if (!survives_reading(path) || (strchr(path, '"') && strchr(path, '\''))) {
        return NULL;
    }
    if (!strpbrk(path, ";#\"'")) {
        return "";
    }
    return strchr(path, '"') ? "'" : "\"";
}

/* A rule file gets its whole path, since the core file may be kept anywhere. */
static bool spell_source(fusesim_rule_set_info set, struct rule_lines *lines)
{
    if (set.source[0] == '\0') {
        return true;
    }

    char folder[PATH_MAX] = "";
    if (set.file[0] != '\0' && set.file[0] != '/' && !getcwd(folder, sizeof folder)) {
        return message_error("cannot tell the current folder");
    }
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s%s", folder, folder[0] ? "/" : "", set.source);

    const char *quote = quote_for(path);
    if (!quote) {
        return message_error("a core file cannot hold the path '%s'", path);
    }
    return snprintf(lines->source, sizeof lines->source, "rules = %s%s%s", quote, path, quote) <=
               MOST_LINE_BYTES ||
           message_error("the path of '%s' is too long for a core file's line", set.source);
}

static bool spell_switches(const struct model *model, struct rule_lines *lines)
{
    size_t length = 0;
    fusesim_rule_info rule;
    for (size_t index = 0; model_rule(model, index, &rule); index++) {
        if (!rule.is_enabled) {
            length += snprintf(lines->switches + length, sizeof lines->switches - length, "%s%s",
                               length ? ", " : "rules_off = ", rule.name);
        }
        if (length > MOST_LINE_BYTES) {
            return message_error("too many rules are off for a core file's line; "
                                 "'disable' them in a rule file instead");
        }
    }
    return true;
}

static void print_unless_empty(const char *line)
{
    if (line[0] != '\0') {
        puts(line);
    }
}

/* Every parameter is written, so the file means the same core even if a preset changes. */
static void print_core(const struct model *model, const struct rule_lines *rules)
{
    printf("; A core for fusesim. A star marks a modelling choice rather than a published figure.\n"
           "[core]\nversion = %d\n\n",
           FUSESIM_CORE_FILE_VERSION);
    print_unless_empty(rules->source);
    print_unless_empty(rules->switches);

    fusesim_parameter_info info = {.size = sizeof info};
    for (size_t index = 0; fusesim_parameter_describe(index, &info) == FUSESIM_OK; index++) {
        if (info.describes_core) {
            int width = printf("%s = ", info.name);
            width += print_value(&info, model_parameter(model, info.name));
            printf("%*s ; %s\n", width < COMMENT_COLUMN ? COMMENT_COLUMN - width : 0, "",
                   info.help);
        }
    }
}

static int describe(const struct request *request)
{
    struct model model = {0};
    struct rule_lines rules = {0};
    bool exists = request_has_no_operands(request) &&
                  model_create(&model, request, last_variant(request)) &&
                  spell_source(model_rule_set(&model), &rules) && spell_switches(&model, &rules);
    if (exists) {
        print_core(&model, &rules);
    }
    model_release(&model);
    return exists ? EXIT_SUCCESS : EXIT_OWN_ERROR;
}

const struct subcommand core_subcommand = {
    .name = "core",
    .summary = "print a core's parameters as a core file",
    .usage = "[OPTION...]",
    .description = "Prints the core that the options describe. --core reads the output back.\n",
    .example = "--core golden-cove --set rob_entries=256 > small.ini",
    .options = OPTIONS_CORE,
    .run = describe,
};
