/*
 * Adds up a pipeline's counters over the stretches of its input that are measured.
 *
 * A stretch lasts from the commit of the instruction before it to the commit of its own last one.
 * The pipeline stays full across both ends, so neighbouring stretches add up to the whole exactly.
 */
#ifndef MEASURE_METER_H
#define MEASURE_METER_H

#include "core/pipeline.h"
#include "measure/samples.h"
#include "support/arena.h"

struct stretch {
    uint64_t after;           /* The sequence number before its first. */
    uint64_t sample;          /* 0 if it is not measured. */
    uint64_t measured_before; /* Instructions in the measured stretches before it. */
    struct stretch *next;
};

/* What has been measured. */
struct reading {
    uint64_t counters[COUNTER_ARRAY_SIZE];
    struct sample_sums samples;

    /* The last sample is not in the sums, since it may go on in a later stretch. */
    uint64_t sample;
    uint64_t sample_instructions;
    uint64_t sample_cycles;
};

struct meter {
    struct stretch *committing; /* The first of a queue. */
    struct stretch *newest;
    struct stretch *spare;
    struct stretch initial;
    uint64_t opening[COUNTER_ARRAY_SIZE]; /* The counters when `committing` began. */
    struct reading closed;
};

/* For a zeroed meter, which must not move afterwards. */
void meter_init(struct meter *meter);

/* Says that what follows sequence number `after` belongs to `sample`. False when out of memory. */
bool meter_mark(struct meter *meter, struct arena *arena, uint64_t after, uint64_t sample);

/* Call it after a mark, and after each commit for as long as the meter awaits a boundary. */
void meter_update(struct meter *meter, const struct pipeline *pipeline);

static inline bool meter_awaits_boundary(const struct meter *meter)
{
    return meter->committing != meter->newest;
}

/* The place, from 1, of an instruction in flight among the measured ones; or 0. */
uint64_t meter_ordinal(const struct meter *meter, uint64_t sequence);

/* Everything up to now, with the last sample in the sums. */
struct reading meter_read(const struct meter *meter, const struct pipeline *pipeline);

#endif
