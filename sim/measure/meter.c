#include "measure/meter.h"

#include <string.h>

void meter_init(struct meter *meter)
{
    meter->committing = &meter->initial;
    meter->newest = &meter->initial;
}

bool meter_mark(struct meter *meter, struct arena *arena, uint64_t after, uint64_t sample)
{
    struct stretch *stretch = meter->spare ? meter->spare : ARENA_NEW(arena, struct stretch, 1);
    if (!stretch) {
        return false;
    }

    struct stretch *last = meter->newest;
    meter->spare = stretch->next;
    *stretch = (struct stretch){
        .after = after,
        .sample = sample,
        .measured_before = last->measured_before + (last->sample ? after - last->after : 0),
    };
    last->next = stretch;
    meter->newest = stretch;
    return true;
}

static void end_sample(struct reading *reading)
{
    sample_sums_add(&reading->samples, reading->sample_instructions, reading->sample_cycles);
    reading->sample_instructions = 0;
    reading->sample_cycles = 0;
}

static void add_stretch(struct reading *reading, const struct meter *meter, const uint64_t *closing)
{
    uint64_t sample = meter->committing->sample;
    uint64_t instructions = closing[COUNTER_INSTRUCTIONS] - meter->opening[COUNTER_INSTRUCTIONS];
    if (sample == 0 || instructions == 0) {
        return;
    }

    for (size_t counter = 0; counter < COUNTER_COUNT; counter++) {
        reading->counters[counter] += closing[counter] - meter->opening[counter];
    }

    if (sample != reading->sample) {
        end_sample(reading);
        reading->sample = sample;
    }
    reading->sample_instructions += instructions;
    reading->sample_cycles += closing[COUNTER_CYCLES] - meter->opening[COUNTER_CYCLES];
}

void meter_update(struct meter *meter, const struct pipeline *pipeline)
{
    struct stretch *ended = meter->committing;
    if (!ended->next || ended->next->after > pipeline_counters(pipeline)[COUNTER_INSTRUCTIONS]) {
        return;
    }

    uint64_t now[COUNTER_ARRAY_SIZE];
    pipeline_snapshot(pipeline, now);
    add_stretch(&meter->closed, meter, now);
    memcpy(meter->opening, now, sizeof now);

    meter->committing = ended->next;
    ended->next = meter->spare;
    meter->spare = ended;
}

uint64_t meter_ordinal(const struct meter *meter, uint64_t sequence)
{
    const struct stretch *stretch = meter->committing;
    while (stretch->next && stretch->next->after < sequence) {
        stretch = stretch->next;
    }
    return stretch->sample ? stretch->measured_before + sequence - stretch->after : 0;
}

struct reading meter_read(const struct meter *meter, const struct pipeline *pipeline)
{
    uint64_t now[COUNTER_ARRAY_SIZE];
    pipeline_snapshot(pipeline, now);

    struct reading reading = meter->closed;
    add_stretch(&reading, meter, now);
    end_sample(&reading);
    return reading;
}
