/* The public region of interest. */
#include <inttypes.h>

#include "api/handles.h"
#include "support/sized.h"

static bool check_scope(const fusesim_region *region, struct diagnostic *error)
{
    if ((unsigned)region->scope > FUSESIM_SCOPE_MARKERS) {
        return FAIL(error, false, "there is no scope %d", (int)region->scope);
    }
    if (region->scope != FUSESIM_SCOPE_FUNCTION && region->function_address != 0) {
        return FAIL(error, false, "function_address needs the scope of a function");
    }
    if (region->scope == FUSESIM_SCOPE_RUN && region->skip_visits > 0) {
        return FAIL(error, false, "skipping visits needs a function or markers");
    }
    return true;
}

static bool check_sampling(const fusesim_region *region, struct diagnostic *error)
{
    if (region->sample_instructions > region->sample_period) {
        return FAIL(error, false, "a sample (%" PRIu64 ") must not exceed its period (%" PRIu64 ")",
                    region->sample_instructions, region->sample_period);
    }
    if (region->sample_period > 0 && region->sample_instructions == 0) {
        return FAIL(error, false, "a sample needs at least one instruction");
    }
    return true;
}

fusesim_status fusesim_core_set_region(fusesim_core *core, const fusesim_region *region)
{
    fusesim_status status = core_require_unused(core, "a region");
    if (status != FUSESIM_OK) {
        return status;
    }
    fusesim_region known;
    if (!sized_read(&known, sizeof known, region)) {
        return FAIL(&core->error, FUSESIM_ERROR_ARGUMENT, "the region " SIZED_READ_FAULT);
    }
    if (!check_scope(&known, &core->error) || !check_sampling(&known, &core->error)) {
        return FUSESIM_ERROR_PARAMETER;
    }
    if (!front_set_region(&core->front, &known)) {
        return FAIL(&core->error, FUSESIM_ERROR_MEMORY,
                    "out of memory for a warm-up of %" PRIu64 " instructions",
                    known.warmup_instructions);
    }
    return FUSESIM_OK;
}

fusesim_status fusesim_core_get_coverage(fusesim_core *core, fusesim_coverage *coverage)
{
    if (!core) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    if (!sized_is_usable(coverage)) {
        return FAIL(&core->error, FUSESIM_ERROR_ARGUMENT, "the coverage is NULL or lacks its size");
    }

    uint64_t counters[COUNTER_ARRAY_SIZE];
    fusesim_coverage filled = front_read(&core->front, counters);
    sized_write(coverage, &filled, sizeof filled);
    return FUSESIM_OK;
}

fusesim_status core_explain_nothing_measured(fusesim_core *core, const fusesim_coverage *coverage)
{
    const fusesim_region *region = &core->front.selector.region;
    struct diagnostic *error = &core->error;

    diagnostic_set(
        error, "nothing was measured in %" PRIu64 " instructions: ", coverage->seen_instructions);
    if (coverage->region_instructions > 0) {
        diagnostic_append(error, "the region's %" PRIu64 " did not reach %s",
                          coverage->region_instructions,
                          coverage->is_estimate ? "a sample" : "commit");
    } else if (coverage->visits == 0 && region->scope == FUSESIM_SCOPE_FUNCTION) {
        diagnostic_append(error, "the function at 0x%" PRIx64 " was never called",
                          region->function_address);
    } else if (coverage->visits == 0 && region->scope == FUSESIM_SCOPE_MARKERS) {
        diagnostic_append(error, "no marker began the region");
    } else if (region->skip_visits > 0 && coverage->visits <= region->skip_visits) {
        diagnostic_append(error, "%" PRIu64 " visits are skipped, and there were %" PRIu64,
                          region->skip_visits, coverage->visits);
    } else {
        diagnostic_append(error, "%" PRIu64 " are skipped, and the scope held %" PRIu64,
                          region->skip_instructions, core->front.selector.skipped_instructions);
    }
    return FUSESIM_ERROR_STATE;
}
