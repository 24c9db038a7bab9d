#include "measure/selector.h"

#include "fusesim/marker.h"
#include "measure/samples.h"

static struct run scan_for_begin(struct selector *selector, const struct record *records,
                                 size_t count)
{
    for (size_t index = 0; index < count; index++) {
        if (records[index].instruction.encoding == FUSESIM_BEGIN_ENCODING) {
            selector->marker_depth = 1;
            selector->follows_marker = true;
            return (struct run){.count = index + 1};
        }
    }
    return (struct run){.count = count};
}

static struct run scan_for_end(struct selector *selector, const struct record *records,
                               size_t count)
{
    struct run run = {.is_inside = true, .begins_visit = selector->follows_marker};
    selector->follows_marker = false;

    for (; run.count < count; run.count++) {
        uint32_t encoding = records[run.count].instruction.encoding;
        selector->marker_depth += encoding == FUSESIM_BEGIN_ENCODING;
        if (encoding == FUSESIM_END_ENCODING && --selector->marker_depth == 0) {
            break;
        }
    }
    return run;
}

static struct run scan(struct selector *selector, struct arena *arena, const struct record *records,
                       size_t count)
{
    if (selector->region.scope == FUSESIM_SCOPE_FUNCTION) {
        return call_tracker_scan(&selector->calls, arena, records, count);
    }
    if (selector->region.scope == FUSESIM_SCOPE_MARKERS) {
        return selector->marker_depth > 0 ? scan_for_end(selector, records, count)
                                          : scan_for_begin(selector, records, count);
    }
    return (struct run){.count = count, .is_inside = true, .begins_visit = selector->visits == 0};
}

static void start_run(struct selector *selector, struct run run)
{
    const fusesim_region *region = &selector->region;
    bool is_in_last_visit = selector->visits > region->skip_visits &&
                            selector->visits - region->skip_visits == region->most_visits;

    selector->run = run;
    selector->is_over = is_in_last_visit && (!run.is_inside || run.begins_visit);
    selector->visits += run.begins_visit && !selector->is_over;
}

static struct span unmeasured(size_t count, uint64_t gap)
{
    return (struct span){.count = min_u64(count, gap), .gap = gap};
}

static struct span choose_by_sample(const struct selector *selector, size_t count)
{
    const fusesim_region *region = &selector->region;
    if (region->sample_period == 0) {
        return (struct span){.count = count, .sample = 1};
    }

    uint64_t period = selector->region_instructions / region->sample_period;
    uint64_t place = selector->region_instructions % region->sample_period;
    uint64_t start = sample_offset(region, period);
    uint64_t end = start + region->sample_instructions;
    if (place < start) {
        return unmeasured(count, start - place);
    }
    if (place < end) {
        return (struct span){.count = min_u64(count, end - place), .sample = period + 1};
    }
    return unmeasured(
        count, add_saturating(region->sample_period - place, sample_offset(region, period + 1)));
}

static struct span choose_by_count(struct selector *selector, size_t count)
{
    const fusesim_region *region = &selector->region;
    uint64_t to_skip = region->skip_instructions - selector->skipped_instructions;
    if (to_skip > 0) {
        struct span span = unmeasured(count, to_skip);
        span.gap = add_saturating(to_skip, choose_by_sample(selector, 0).gap);
        selector->skipped_instructions += span.count;
        return span;
    }

    uint64_t most = region->most_instructions > 0 ? region->most_instructions : UINT64_MAX;
    struct span span =
        choose_by_sample(selector, min_u64(count, most - selector->region_instructions));
    selector->region_instructions += span.count;
    selector->is_over = selector->region_instructions == most;
    return span;
}

struct span selector_next(struct selector *selector, struct arena *arena,
                          const struct record *records, size_t count)
{
    if (!selector->is_over && selector->run.count == 0) {
        start_run(selector, scan(selector, arena, records, count));
    }
    if (selector->is_over) {
        return unmeasured(count, NEVER);
    }

    struct run *run = &selector->run;
    bool is_chosen = run->is_inside && selector->visits > selector->region.skip_visits;
    struct span span =
        is_chosen ? choose_by_count(selector, run->count) : unmeasured(run->count, run->count);
    run->count -= span.count;
    return span;
}
