#include "measure/front.h"

#include <string.h>

bool front_init(struct front *front, const struct settings *settings, const struct rule_set *rules,
                struct diagnostic *error)
{
    front->settings = settings;
    front->rules = rules;
    front->error = error;
    ideal_decoder_init(&front->decoder, rules, settings);
    meter_init(&front->meter);
    front->pipeline = settings->functional ? NULL : pipeline_create(settings, rules);
    return settings->functional || front->pipeline;
}

void front_release(struct front *front)
{
    pipeline_destroy(front->pipeline);
    audience_release(&front->audience);
    arena_release(&front->arena);
}

bool front_set_region(struct front *front, const fusesim_region *region)
{
    struct backlog backlog = {0};
    uint64_t warmup = region->warmup_instructions;
    if (front->pipeline && region->scope != FUSESIM_SCOPE_RUN && warmup > 0 &&
        warmup != FUSESIM_WARMUP_ALL) {
        backlog.capacity = warmup;
        backlog.records = ARENA_NEW(&front->arena, struct record, warmup);
        if (!backlog.records) {
            front->arena.exhausted = false; /* The core goes on as it was. */
            return false;
        }
    }

    front->has_region = true;
    front->backlog = backlog;
    front->selector.region = *region;
    front->selector.calls.function_address = region->function_address;
    if (!front->pipeline) {
        front->selector.region.sample_period = 0;
    }
    return true;
}

static void announce(struct front *front, const struct event *event)
{
    struct observation observation = {
        .event = *event,
        .ordinal = meter_ordinal(&front->meter, event->sequence),
    };
    if (observation.ordinal == 0) {
        return;
    }

    observation.event.sequence += front->number_offset;
    observation.event.partner_sequence += event->partner_sequence ? front->number_offset : 0;
    if (event->fate == FATE_COMMITTED) {
        uint64_t since = max_u64(front->last_commit_cycle, front->meter.opening[COUNTER_CYCLES]);
        observation.cycles = event->end_cycle - since;
        front->last_commit_cycle = event->end_cycle;
    }
    audience_tell(&front->audience, &observation);
}

static void observe(void *context, const struct event *event)
{
    struct front *front = context;
    if (audience_is_present(&front->audience)) {
        announce(front, event);
    }
    if (event->fate == FATE_COMMITTED) {
        meter_update(&front->meter, front->pipeline);
    }
    if (!meter_awaits_boundary(&front->meter) && !audience_is_present(&front->audience)) {
        pipeline_observe(front->pipeline, NULL, NULL);
    }
}

static bool begin_stretch(struct front *front, uint64_t sample)
{
    if (!meter_mark(&front->meter, &front->arena, front->timed_instructions, sample)) {
        return false;
    }
    meter_update(&front->meter, front->pipeline);
    pipeline_observe(front->pipeline, observe, front);
    return true;
}

/*
 * Leaves records out for good. Without the drain, the jump over them would pass for a
 * misprediction. No warm-up short enough for sampling refills the outer caches, so those follow.
 */
static bool skip_records(struct front *front, const struct record *records, size_t count)
{
    if (count == 0) {
        return true;
    }
    if (!pipeline_drain(front->pipeline, front->error)) {
        return false;
    }

    front->number_offset += count;
    if (front->selector.region.sample_period > 0) {
        pipeline_warm(front->pipeline, records, count);
    }
    return true;
}

static bool time_records(struct front *front, const struct record *records, size_t count,
                         uint64_t sample)
{
    if (count == 0) {
        return true;
    }
    if (sample != front->meter.newest->sample && !begin_stretch(front, sample)) {
        return false;
    }
    front->timed_instructions += count;
    return pipeline_consume(front->pipeline, records, count, front->error);
}

static bool add_to_backlog(struct front *front, const struct record *records, size_t count)
{
    struct backlog *backlog = &front->backlog;
    while (count > 0) {
        struct record *place = backlog->records + backlog->next;
        size_t part = min_u64(count, backlog->capacity - backlog->next);
        if (backlog->count < backlog->capacity) {
            backlog->count += part;
        } else if (!skip_records(front, place, part)) {
            return false;
        }

        memcpy(place, records, part * sizeof *records);
        backlog->next = (backlog->next + part) % backlog->capacity;
        records += part;
        count -= part;
    }
    return true;
}

static bool time_backlog(struct front *front)
{
    struct backlog was = front->backlog;
    front->backlog.count = 0;
    front->backlog.next = 0;
    return was.count == 0 ||
           (time_records(front, was.records + was.next, was.count - was.next, 0) &&
            time_records(front, was.records, was.next, 0));
}

static bool is_cooling_down(const struct front *front)
{
    return front->meter.newest->sample != 0 || meter_awaits_boundary(&front->meter);
}

static bool pass_over(struct front *front, const struct record *records, struct span span)
{
    /* One at a time, so that the cool-down's length does not depend on the batches. */
    for (; span.count > 0 && is_cooling_down(front); span.count--, span.gap--) {
        if (!time_records(front, records++, 1, 0)) {
            return false;
        }
    }

    if (front->selector.is_over) {
        return true;
    }
    if (front->backlog.capacity > 0) {
        return add_to_backlog(front, records, span.count);
    }

    uint64_t warm = min_u64(span.gap, front->selector.region.warmup_instructions);
    size_t cold = min_u64(span.count, span.gap - warm);
    return skip_records(front, records, cold) &&
           time_records(front, records + cold, span.count - cold, 0);
}

static void end_functional_stretch(struct front *front)
{
    front->decoder.has_head = false;
    audience_end_untimed(&front->audience);
}

static void count_records(struct front *front, const struct record *records, struct span span)
{
    if (span.sample == 0) {
        end_functional_stretch(front);
        return;
    }

    ideal_decoder_count(&front->decoder, records, span.count, front->functional_counters);
    for (size_t index = 0; audience_is_present(&front->audience) && index < span.count; index++) {
        audience_tell_untimed(&front->audience, front->rules, front->settings, &records[index],
                              front->seen_instructions + index + 1);
    }
}

static bool consume_span(struct front *front, const struct record *records, struct span span)
{
    if (!front->pipeline) {
        count_records(front, records, span);
        return true;
    }
    if (span.sample == 0) {
        return pass_over(front, records, span);
    }
    return time_backlog(front) && time_records(front, records, span.count, span.sample);
}

static fusesim_status conclude(struct front *front, bool has_succeeded)
{
    if (front->arena.exhausted || front->audience.arena.exhausted) {
        return FAIL(front->error, FUSESIM_ERROR_MEMORY, "out of memory");
    }
    return has_succeeded ? FUSESIM_OK : FUSESIM_ERROR_INTERNAL;
}

fusesim_status front_consume(struct front *front, const struct record *records, size_t count)
{
    bool is_well = true;
    while (count > 0 && is_well && !front->arena.exhausted) {
        struct span span = front->has_region
                               ? selector_next(&front->selector, &front->arena, records, count)
                               : (struct span){.count = count, .sample = 1};
        is_well = span.count == 0 || consume_span(front, records, span);
        front->seen_instructions += span.count;
        records += span.count;
        count -= span.count;
    }
    return conclude(front, is_well);
}

fusesim_status front_finish(struct front *front)
{
    end_functional_stretch(front);
    return conclude(front, !front->pipeline || pipeline_drain(front->pipeline, front->error));
}

/* Rounding down keeps the parts of a whole from outgrowing it. */
static void scale_counters(uint64_t *counters, uint64_t region_instructions)
{
    __extension__ typedef unsigned __int128 product;
    uint64_t measured = counters[COUNTER_INSTRUCTIONS];
    for (size_t counter = 0; counter < COUNTER_COUNT && measured > 0; counter++) {
        counters[counter] = (uint64_t)((product)counters[counter] * region_instructions / measured);
    }
}

static bool has_measured_in_flight(const struct front *front)
{
    return front->pipeline && is_cooling_down(front) &&
           pipeline_counters(front->pipeline)[COUNTER_INSTRUCTIONS] < front->timed_instructions;
}

fusesim_coverage front_read(const struct front *front, uint64_t counters[COUNTER_ARRAY_SIZE])
{
    const struct selector *selector = &front->selector;
    struct reading reading = {0};
    if (front->pipeline) {
        reading = meter_read(&front->meter, front->pipeline);
    }
    memcpy(counters, front->pipeline ? reading.counters : front->functional_counters,
           sizeof reading.counters);

    fusesim_coverage coverage = {
        .size = sizeof coverage,
        .seen_instructions = front->seen_instructions,
        .visits = front->has_region ? selector->visits : front->seen_instructions > 0,
        .region_instructions =
            front->has_region ? selector->region_instructions : front->seen_instructions,
        .measured_instructions = counters[COUNTER_INSTRUCTIONS],
        .measured_cycles = counters[COUNTER_CYCLES],
        .timed_instructions = front->timed_instructions,
        .is_estimate = selector->region.sample_period > 0,
        .is_over = selector->is_over && !has_measured_in_flight(front),
    };
    if (coverage.is_estimate) {
        coverage.samples = reading.samples.count;
        coverage.cycles_error = sample_sums_error(&reading.samples, selector->region_instructions);
        scale_counters(counters, selector->region_instructions);
    }
    return coverage;
}
