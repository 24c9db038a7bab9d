#include "sim/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "sim/profile.h"

/* Sets "a.b" as the member b of the object a. Takes the value over. */
static bool set_nested(json_t *object, const char *name, json_t *value)
{
    const char *dot;
    while ((dot = strchr(name, '.')) != NULL) {
        size_t length = dot - name;
        if (!json_object_getn(object, name, length)) {
            json_object_setn_new(object, name, length, json_object());
        }
        object = json_object_getn(object, name, length);
        name = dot + 1;
    }
    return json_object_set_new(object, name, value) == 0;
}

static bool add_statistics(json_t *object, const struct model *model)
{
    fusesim_statistic_info info = {.size = sizeof info};
    for (size_t index = 0; fusesim_statistic_describe(index, &info) == FUSESIM_OK; index++) {
        double value = model_statistic(model, info.name);
        if (!isnan(value) &&
            !set_nested(object, info.name,
                        info.is_whole ? json_integer(llround(value)) : json_real(value))) {
            return false;
        }
    }
    return true;
}

static json_t *json_of_parameters(const struct model *model)
{
    json_t *object = json_object();
    fusesim_parameter_info info = {.size = sizeof info};
    for (size_t index = 0; fusesim_parameter_describe(index, &info) == FUSESIM_OK; index++) {
        uint64_t value = model_parameter(model, info.name);
        object = info.choices ? json_with(object, info.name, json_string(info.choices[value]))
                              : json_with_count(object, info.name, value);
    }
    return object;
}

static json_t *with_rules(json_t *run, const struct model *model)
{
    json_t *pairs = json_object();
    json_t *switched_off = json_array();
    fusesim_rule_info rule;
    for (size_t index = 0; model_rule(model, index, &rule); index++) {
        pairs = json_with_count(pairs, rule.name, model_rule_pairs(model, rule.name));
        if (!rule.is_enabled) {
            switched_off = json_followed_by(switched_off, json_string(rule.name));
        }
    }

    run = json_with(run, "rule_set", json_of_name(model_rule_set(model).name));
    return json_with(json_with(run, "rules_off", switched_off), "rules", pairs);
}

static json_t *json_of_coverage(const struct model *model)
{
    fusesim_coverage coverage = model_coverage(model);
    json_t *object =
        json_with_count(json_object(), "seen_instructions", coverage.seen_instructions);
    object = json_with_count(object, "visits", coverage.visits);
    object = json_with_count(object, "region_instructions", coverage.region_instructions);
    object = json_with_count(object, "measured_instructions", coverage.measured_instructions);
    object = json_with_count(object, "timed_instructions", coverage.timed_instructions);
    object = json_with_count(object, "samples", coverage.samples);
    object = json_with(object, "is_estimate", json_boolean(coverage.is_estimate));

    /* JSON has no infinity. */
    double error = coverage.cycles_error;
    return json_with(object, "cycles_error", isfinite(error) ? json_real(error) : json_null());
}

/* A log, or a program that was stopped after its region, has no exit code to tell. */
static json_t *with_ending(json_t *run, const struct simulation *simulation)
{
    if (simulation->guest && simulation->ending != ENDING_EARLY) {
        run = json_with_count(run, "exit_code", simulation->exit_code);
        run = json_with_count(run, "signal", simulation->signal_number);
    }
    return json_with(run, "partial", json_boolean(simulation_is_partial(simulation)));
}

json_t *json_of_run(const struct simulation *simulation, const struct model *model)
{
    json_t *run = json_with_count(json_object(), "schema", JSON_SCHEMA);
    run = json_with(run, simulation->guest ? "program" : "log", json_of_name(simulation->source));
    run = json_with(run, "core", json_of_name(model->name));
    run = json_with(run, "fusion", json_string(model->mode));
    run = with_ending(run, simulation);
    if (!add_statistics(run, model)) {
        json_decref(run);
        return NULL;
    }

    run = json_with(with_rules(run, model), "coverage", json_of_coverage(model));
    return json_with(run, "parameters", json_of_parameters(model));
}

static json_t *json_of_stretches(const fusesim_profile_row *function)
{
    json_t *stretches = json_array();
    for (size_t index = 0; index < function->stretch_count; index++) {
        const uint64_t *runs = &function->stretch_runs[2 * index];
        stretches = json_followed_by(stretches,
                                     json_pack("[II]", (json_int_t)runs[0], (json_int_t)runs[1]));
    }
    return stretches;
}

/* An address is text, because many readers of JSON would round one above 2^53. */
static json_t *json_of_place(const fusesim_profile_row *row, fusesim_profile_table table)
{
    json_t *place = json_with(json_object(), "pc", json_sprintf("0x%" PRIx64, row->pc));
    place = json_with(place, "function", json_of_name(row->function));
    if (table == FUSESIM_PROFILE_FUNCTIONS) {
        return json_with(place, "stretches", json_of_stretches(row));
    }
    place = json_with_count(place, "offset", row->function_offset);
    place = json_with_count(place, "encoding", row->encoding);
    return json_with(place, "text", json_string(row->text));
}

static json_t *json_of_table(const fusesim_profile *profile, fusesim_profile_table table,
                             uint64_t most_rows)
{
    json_t *rows = json_array();
    for (size_t index = 0; index < profile_shown_rows(profile, table, most_rows); index++) {
        fusesim_profile_row row = profile_row(profile, table, index);
        json_t *object =
            json_with_count(json_of_place(&row, table), "instructions", row.instructions);
        object = json_with_count(object, "cycles", row.cycles);
        object = json_with_count(object, "mem_ops", row.mem_ops);
        object = json_with_count(object, "paired", row.paired);
        object = json_with_count(object, "missed", row.missed);
        rows =
            json_followed_by(rows, json_with_count(object, "mispredictions", row.mispredictions));
    }
    return rows;
}

static json_t *json_of_half(const fusesim_profile *profile, size_t index)
{
    fusesim_profile_row row = profile_row(profile, FUSESIM_PROFILE_INSTRUCTIONS, index);
    return json_of_place(&row, FUSESIM_PROFILE_INSTRUCTIONS);
}

static json_t *json_of_missed_pairs(const fusesim_profile *profile, uint64_t most_rows)
{
    json_t *pairs = json_array();
    size_t count = profile_shown_rows(profile, FUSESIM_PROFILE_MISSED_PAIRS, most_rows);
    for (size_t index = 0; index < count; index++) {
        fusesim_missed_pair pair = profile_missed_pair(profile, index);
        json_t *object = json_with_count(json_object(), "count", pair.count);
        object = json_with(object, "reason", json_string(fusesim_reason_text(pair.reason)));
        object = json_with_count(object, "distance", pair.distance);
        object = json_with(object, "head", json_of_half(profile, pair.head_row));
        object = json_with(object, "tail", json_of_half(profile, pair.tail_row));
        pairs = json_followed_by(pairs, object);
    }
    return pairs;
}

json_t *json_of_profile(const fusesim_profile *profile, uint64_t most_rows)
{
    json_t *tables = json_with(json_object(), "functions",
                               json_of_table(profile, FUSESIM_PROFILE_FUNCTIONS, most_rows));
    tables = json_with(tables, "instructions",
                       json_of_table(profile, FUSESIM_PROFILE_INSTRUCTIONS, most_rows));
    return json_with(tables, "missed_pairs", json_of_missed_pairs(profile, most_rows));
}
