/* The public core: a pipeline, or an ideal decoder when timing is off. */
#include <stdlib.h>

#include "api/handles.h"
#include "core/pipeline.h"
#include "fusion/ideal_decoder.h"
#include "report/statistics.h"

struct fusesim_core {
    struct settings settings;
    struct pipeline *pipeline; /* NULL when functional. */
    struct ideal_decoder decoder;
    uint64_t functional_counters[COUNTER_ARRAY_SIZE];
    struct diagnostic error;
};

static fusesim_core *allocate_core(const struct settings *settings)
{
    fusesim_core *core = calloc(1, sizeof *core);
    if (!core) {
        return NULL;
    }

    core->settings = *settings;
    core->pipeline = settings->functional ? NULL : pipeline_create(settings);
    if (!settings->functional && !core->pipeline) {
        free(core);
        return NULL;
    }
    return core;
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

    *core = allocate_core(&config->settings);
    return *core ? FUSESIM_OK : FAIL(&config->error, FUSESIM_ERROR_MEMORY, "out of memory");
}

void fusesim_core_destroy(fusesim_core *core)
{
    if (core) {
        pipeline_destroy(core->pipeline);
        free(core);
    }
}

const char *fusesim_core_error(const fusesim_core *core)
{
    return core ? core->error.message : "";
}

fusesim_status core_consume(fusesim_core *core, const struct record *records, size_t count)
{
    if (!core->pipeline) {
        ideal_decoder_count(&core->decoder, &core->settings, records, count,
                            core->functional_counters);
        return FUSESIM_OK;
    }
    return pipeline_consume(core->pipeline, records, count, &core->error) ? FUSESIM_OK
                                                                          : FUSESIM_ERROR_INTERNAL;
}

fusesim_status fusesim_core_finish(fusesim_core *core)
{
    if (!core) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    bool drained = !core->pipeline || pipeline_drain(core->pipeline, &core->error);
    return drained ? FUSESIM_OK : FUSESIM_ERROR_INTERNAL;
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

    const struct statistic *statistic = statistic_find(name, &core->error);
    if (!statistic) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    if (statistic->needs_timing && !core->pipeline) {
        return FAIL(&core->error, FUSESIM_ERROR_STATE, "a functional core does not measure %s",
                    statistic->name);
    }

    struct measurement measured = {
        .counters = core->pipeline ? pipeline_counters(core->pipeline) : core->functional_counters,
        .settings = &core->settings,
    };
    *value = statistic_value(statistic, &measured);
    return FUSESIM_OK;
}

size_t fusesim_statistic_count(void)
{
    return statistics_count();
}

fusesim_status fusesim_statistic_describe(size_t index, fusesim_statistic_info *info)
{
    if (index >= statistics_count() || !info || info->size < sizeof *info) {
        return FUSESIM_ERROR_ARGUMENT;
    }

    const struct statistic *statistic = statistic_at(index);
    *info = (fusesim_statistic_info){
        .size = info->size,
        .name = statistic->name,
        .unit = statistic->unit,
        .meaning = statistic->meaning,
        .is_whole = statistic->is_whole,
    };
    return FUSESIM_OK;
}
