#include "caif/suggest_outputs.h"

#include "common/json.h"
#include "common/message.h"

enum {
    SCHEMA = 1
};

static void print_table(FILE *stream, const caif_suggest *suggest, size_t program_count)
{
    if (caif_suggest_count(suggest) == 0) {
        fputs("No rule to suggest: none would gain, or the base set is full.\n", stream);
        return;
    }

    fprintf(stream, "%-24s %7s %7s %12s %8s %9s\n", "rule", "gain", "pairs", "if scheduled",
            "latency", "programs");
    caif_suggestion rule = {.size = sizeof rule};
    for (size_t index = 0; caif_suggest_get_suggestion(suggest, index, &rule) == CAIF_OK; index++) {
        fprintf(stream, "%-24s %7.2f %7.2f %+12.2f %8s %7u/%zu\n", rule.name, 100 * rule.gain,
                100 * rule.neighbour_pairs, 100 * rule.scheduled_pairs,
                rule.latency_cycles == 1 ? "1" : "default", rule.programs, program_count);
    }
    fputs("Figures are per 100 instructions. The gain is an estimate in slots, not a time.\n",
          stream);
}

static json_t *json_of_ranking(const caif_suggest *suggest, size_t program_count)
{
    json_t *rules = json_array();
    caif_suggestion rule = {.size = sizeof rule};
    for (size_t index = 0; caif_suggest_get_suggestion(suggest, index, &rule) == CAIF_OK; index++) {
        json_t *row = json_pack("{s:s, s:s, s:f, s:f, s:f}", "name", rule.name, "definition",
                                rule.definition, "gain", rule.gain, "neighbour_pairs",
                                rule.neighbour_pairs, "scheduled_pairs", rule.scheduled_pairs);
        row = json_with_count(row, "programs", rule.programs);
        row = json_with_count(row, "latency_cycles", rule.latency_cycles);
        row = json_with_count(row, "read_ports", rule.read_ports);
        rules = json_followed_by(rules, json_with_count(row, "write_ports", rule.write_ports));
    }

    json_t *document = json_pack("{s:i, s:b}", "schema", SCHEMA, "estimate", true);
    return json_with(json_with_count(document, "programs", program_count), "rules", rules);
}

bool suggest_write_outputs(const caif_suggest *suggest, size_t program_count,
                           const char *rules_path, const char *json_path)
{
    struct output rules = {0};
    struct output json = {0};
    bool done = output_open(&rules, rules_path);
    if (done && json_path) {
        done = output_open(&json, json_path) &&
               (!output_collides(&rules, &json) ||
                message_error("the rules and the JSON would both go to '%s'; see -o", json_path)) &&
               json_print(json_of_ranking(suggest, program_count), &json) && output_flush(&json);
    }

    bool uses_stdout = rules.stream == stdout || json.stream == stdout;
    if (done) {
        fputs(caif_suggest_text(suggest), rules.stream);
        done = output_commit(&rules) && (!json_path || output_commit(&json));
    }
    output_abandon(&rules);
    output_abandon(&json);

    if (done) {
        print_table(uses_stdout ? stderr : stdout, suggest, program_count);
    }
    return done;
}
