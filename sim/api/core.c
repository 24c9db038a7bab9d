/* The public core: a pipeline, or an ideal decoder when timing is off. */
#include <stdlib.h>

#include "api/handles.h"
#include "report/statistics.h"
#include "support/sized.h"

static fusesim_status init_core(fusesim_core *core, fusesim_config *config)
{
    core->settings = config->settings;
    fusesim_status status =
        rule_choice_resolve(&config->rules, &core->settings, &core->rules, &config->error);
    if (status == FUSESIM_OK &&
        !front_init(&core->front, &core->settings, &core->rules, &core->error)) {
        return FAIL(&config->error, FUSESIM_ERROR_MEMORY, "out of memory");
    }
    return status;
}

fusesim_status fusesim_core_create(fusesim_config *config, fusesim_core **core)
{
    if (core) {
        *core = NULL;
    }
    if (!config || !core) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    if (!settings_check(&config->settings, &config->error)) {
        return FUSESIM_ERROR_PARAMETER;
    }

    fusesim_core *created = calloc(1, sizeof *created);
    fusesim_status status = created ? init_core(created, config)
                                    : FAIL(&config->error, FUSESIM_ERROR_MEMORY, "out of memory");
    if (status != FUSESIM_OK) {
        free(created);
        return status;
    }
    *core = created;
    return FUSESIM_OK;
}

void fusesim_core_destroy(fusesim_core *core)
{
    if (core) {
        front_release(&core->front);
        free(core);
    }
}

const char *fusesim_core_error(const fusesim_core *core)
{
    return core ? core->error.message : "";
}

fusesim_status core_require_unused(fusesim_core *core, const char *addition)
{
    if (!core) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    if (core->front.seen_instructions > 0) {
        return FAIL(&core->error, FUSESIM_ERROR_STATE,
                    "%s must come before the core's first instruction", addition);
    }
    return FUSESIM_OK;
}

bool cores_are_distinct(fusesim_core *const *cores, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        for (size_t earlier = 0; earlier < index; earlier++) {
            if (cores[earlier] == cores[index]) {
                return false;
            }
        }
        if (!cores[index]) {
            return false;
        }
    }
    return true;
}

fusesim_status core_consume(fusesim_core *core, const struct record *records, size_t count)
{
    return front_consume(&core->front, records, count);
}

fusesim_status fusesim_core_finish(fusesim_core *core)
{
    return core ? front_finish(&core->front) : FUSESIM_ERROR_ARGUMENT;
}

fusesim_status fusesim_core_statistic(fusesim_core *core, const char *name, double *value)
{
    if (!core) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    if (!name || !value) {
        return FAIL(&core->error, FUSESIM_ERROR_ARGUMENT,
                    "reading a statistic needs a name and a place for the value");
    }

    struct statistic statistic;
    if (!statistic_find(name, &core->rules, &statistic, &core->error)) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    if (statistic.needs_timing && core->settings.functional) {
        return FAIL(&core->error, FUSESIM_ERROR_STATE, "a functional core does not measure %s",
                    statistic.name);
    }

    uint64_t counters[COUNTER_ARRAY_SIZE];
    fusesim_coverage coverage = front_read(&core->front, counters);
    if (core->front.has_region && coverage.measured_instructions == 0) {
        return core_explain_nothing_measured(core, &coverage);
    }
    *value = statistic_value(&statistic, &(struct measurement){counters, &core->settings});
    return FUSESIM_OK;
}

size_t fusesim_statistic_count(void)
{
    return statistics_count();
}

fusesim_status fusesim_statistic_describe(size_t index, fusesim_statistic_info *info)
{
    if (index >= statistics_count() || !sized_is_usable(info)) {
        return FUSESIM_ERROR_ARGUMENT;
    }

    const struct statistic *statistic = statistic_at(index);
    fusesim_statistic_info filled = {
        .name = statistic->name,
        .unit = statistic->unit,
        .meaning = statistic->meaning,
        .is_whole = statistic->is_whole,
    };
    sized_write(info, &filled, sizeof filled);
    return FUSESIM_OK;
}
