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

/* A rule file gets its whole path, since the core file may be kept anywhere. */
static bool spell_rule_source(fusesim_rule_set_info set, char *text, size_t text_bytes)
{
    char folder[PATH_MAX] = "";
    if (set.file[0] != '\0' && set.file[0] != '/' && !getcwd(folder, sizeof folder)) {
        return message_error("cannot tell the current folder");
    }
    snprintf(text, text_bytes, "%s%s%s", folder, folder[0] ? "/" : "", set.source);
    return !strpbrk(text, ";#\"'\r\n") ||
           message_error("a core file cannot hold the path '%s'", text);
}

static void print_rules(const struct model *model, const char *source)
{
    if (source[0] != '\0') {
        printf("rules = %s\n", source);
    }

    bool has_listed = false;
    fusesim_rule_info rule;
    for (size_t index = 0; model_rule(model, index, &rule); index++) {
        if (!rule.is_enabled) {
            printf("%s%s", has_listed ? ", " : "rules_off = ", rule.name);
            has_listed = true;
        }
    }
    fputs(has_listed ? "\n" : "", stdout);
}

/* Every parameter is written, so the file means the same core even if a preset changes. */
static void print_core(const struct model *model, const char *rule_source)
{
    printf("; A core for fusesim. A star marks a modelling choice rather than a published figure.\n"
           "[core]\nversion = %d\n\n",
           FUSESIM_CORE_FILE_VERSION);
    print_rules(model, rule_source);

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
    char rule_source[2 * PATH_MAX] = "";
    bool exists = request_has_no_operands(request) &&
                  model_create(&model, request, last_variant(request)) &&
                  spell_rule_source(model_rule_set(&model), rule_source, sizeof rule_source);
    if (exists) {
        print_core(&model, rule_source);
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
