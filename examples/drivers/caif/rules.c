/* caif rules: lists, checks, shows and exports sets of fusion rules. */
#include "caif/subcommands.h"
#include "common/input.h"
#include "common/message.h"
#include "common/output.h"

#include <caif/rules.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: caif rules list [SET]           the shipped sets, or the rules of one set\n"
    "       caif rules check SET...         report the first mistake of each\n"
    "       caif rules show SET [-o OUT]    write a set as a rule file, in canonical form\n"
    "       caif rules export SET [-o OUT]  write it as TableGen Fusion records for LLVM\n"
    "\n"
    "SET is a shipped set's name, FILE for a file's last set, FILE:NAME, or '-' for stdin.\n"
    "A file that adds a pair to the default set:\n"
    "\n"
    "    version 1\n"
    "    include cons-sbr64\n"
    "    rule shift-add: slli + add, chain commutative, first.imm in 1..3, latency 1\n"
    "\n"
    "Example: caif rules show veyron-v1 -o mine.rules\n";

struct request {
    caif_rules *rules;
    char **sources;
    int source_count;
    const char *output_path;
};

static bool succeeded(const caif_rules *rules, caif_status status)
{
    return status == CAIF_OK || message_error("%s", caif_rules_error(rules));
}

static bool load(caif_rules *rules, const char *source)
{
    if (strcmp(source, "-") != 0) {
        return succeeded(rules, caif_rules_load(rules, source));
    }

    char *text;
    size_t text_bytes;
    bool is_loaded = input_read(source, &text, &text_bytes) &&
                     succeeded(rules, caif_rules_parse(rules, "<stdin>", text, text_bytes));
    free(text);
    return is_loaded;
}

static bool list_shipped(caif_rules *rules)
{
    for (size_t index = 0; caif_rules_shipped(index); index++) {
        if (!load(rules, caif_rules_shipped(index))) {
            return false;
        }
        printf("%-20s %s\n", caif_rules_name(rules), caif_rules_description(rules));
    }
    return true;
}

static void list_rules(const caif_rules *rules)
{
    printf("%-24s %-6s %-5s %-5s %-6s %s\n", "rule", "kind", "state", "reads", "writes", "llvm");
    caif_rule_info rule = {.size = sizeof rule};
    for (size_t index = 0; caif_rules_describe(rules, index, &rule) == CAIF_OK; index++) {
        printf("%-24s %-6s %-5s %-5u %-6u %s\n", rule.name,
               rule.is_memory_pair ? "memory" : "idiom", rule.is_enabled ? "on" : "off",
               rule.read_ports, rule.write_ports, rule.llvm_feature ? rule.llvm_feature : "-");
    }
}

static bool run_list(const struct request *request)
{
    if (request->source_count == 0) {
        return list_shipped(request->rules);
    }
    if (!load(request->rules, request->sources[0])) {
        return false;
    }
    list_rules(request->rules);
    return true;
}

static bool run_check(const struct request *request)
{
    bool are_sound = true;
    for (int index = 0; index < request->source_count; index++) {
        if (!load(request->rules, request->sources[index])) {
            are_sound = false;
            continue;
        }
        size_t count = caif_rules_count(request->rules);
        message_quote(stdout, request->sources[index]);
        printf(": ok, set %s has %zu rule%s\n", caif_rules_name(request->rules), count,
               count == 1 ? "" : "s");
    }
    return are_sound;
}

static bool write_text(const char *path, const char *text)
{
    struct output output = {0};
    if (!output_open(&output, path)) {
        return false;
    }
    fputs(text, output.stream);
    return output_commit(&output);
}

/* No output can stand in for a rule file: its comments and its other sets would be lost. */
static bool load_and_spare(const struct request *request)
{
    const char *source = request->sources[0];
    return output_spares_rules(request->output_path, source) && load(request->rules, source);
}

static bool run_show(const struct request *request)
{
    const char *text;
    return load_and_spare(request) &&
           succeeded(request->rules, caif_rules_show(request->rules, &text)) &&
           write_text(request->output_path, text);
}

static bool run_export(const struct request *request)
{
    const char *text;
    const char *notes;
    if (!load_and_spare(request) ||
        !succeeded(request->rules, caif_rules_export(request->rules, &text, &notes))) {
        return false;
    }

    for (const char *end; (end = strchr(notes, '\n')); notes = end + 1) {
        message_warning("%.*s", (int)(end - notes), notes);
    }
    return write_text(request->output_path, text);
}

static const struct action {
    const char *name;
    bool (*run)(const struct request *request);
    int fewest_sources;
    int most_sources;
    bool takes_output;
} actions[] = {
    {"list", run_list, 0, 1, false},
    {"check", run_check, 1, INT_MAX, false},
    {"show", run_show, 1, 1, true},
    {"export", run_export, 1, 1, true},
    {0},
};

/* Gathers the sources at the start of `words`. */
static bool read_arguments(struct request *request, const struct action *action, char **words)
{
    request->sources = words;
    for (char **word = words; *word; word++) {
        if (action->takes_output && strcmp(*word, "-o") == 0) {
            request->output_path = *++word;
            if (!request->output_path) {
                return message_error("option '-o' needs a value");
            }
        } else if ((*word)[0] == '-' && (*word)[1] != '\0') {
            return message_error("unknown option '%s'; see 'caif rules --help'", *word);
        } else {
            request->sources[request->source_count++] = *word;
        }
    }

    if (request->source_count < action->fewest_sources) {
        return message_error("'%s' needs a set's name or a file; 'caif rules list' has the names",
                             action->name);
    }
    return request->source_count <= action->most_sources ||
           message_error("'%s' takes one set, not %d", action->name, request->source_count);
}

static bool perform(const struct action *action, char **words)
{
    struct request request = {.output_path = "-"};
    if (!read_arguments(&request, action, words)) {
        return false;
    }

    caif_status status = caif_rules_create(&request.rules);
    bool done =
        status == CAIF_OK ? action->run(&request) : message_error("%s", caif_status_text(status));
    caif_rules_destroy(request.rules);
    return done;
}

bool run_rules(int count, char **arguments)
{
    for (int index = 1; index < count; index++) {
        if (strcmp(arguments[index], "--help") == 0 || strcmp(arguments[index], "-h") == 0) {
            return fputs(help, stdout) != EOF;
        }
        if (strcmp(arguments[index], "--version") == 0) {
            return print_version();
        }
    }

    for (const struct action *action = actions; count > 1 && action->name; action++) {
        if (strcmp(arguments[1], action->name) == 0) {
            return perform(action, arguments + 2);
        }
    }
    return message_error("expected list, check, show or export; see 'caif rules --help'");
}
