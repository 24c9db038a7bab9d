/*
 * The front of a core: every record passes here, and is measured, timed as warm-up, or skipped.
 *
 * After a measured stretch, records go on entering the pipeline until its last one has committed.
 * The pipeline is drained only where records were skipped, and so never inside a measurement.
 */
#ifndef MEASURE_FRONT_H
#define MEASURE_FRONT_H

#include "fusion/ideal_decoder.h"
#include "measure/meter.h"
#include "measure/selector.h"
#include "report/audience.h"

/* A ring of the last records passed over: the warm-up for a visit that comes without notice. */
struct backlog {
    struct record *records;
    size_t capacity;
    size_t count; /* Until it is full, the oldest is at index 0. */
    size_t next;
};

struct front {
    const struct settings *settings;
    const struct rule_set *rules;
    struct diagnostic *error;
    struct arena arena;
    struct selector selector;
    struct audience audience;
    bool has_region;
    uint64_t seen_instructions;

    /* When functional. */
    struct ideal_decoder decoder;
    uint64_t functional_counters[COUNTER_ARRAY_SIZE];

    /* When timed. */
    struct pipeline *pipeline;
    struct meter meter;
    struct backlog backlog;
    uint64_t timed_instructions;
    uint64_t number_offset; /* From the pipeline's sequence numbers to places in the input. */
    uint64_t last_commit_cycle;
};

/* For a zeroed front, which must not move afterwards. False when out of memory. */
bool front_init(struct front *front, const struct settings *settings, const struct rule_set *rules,
                struct diagnostic *error);
void front_release(struct front *front);

/* The region must be valid, and no record may have come yet. False when out of memory. */
bool front_set_region(struct front *front, const fusesim_region *region);

fusesim_status front_consume(struct front *front, const struct record *records, size_t count);
fusesim_status front_finish(struct front *front);

/* Tells what was measured, and gives the counters of the region, scaled if it was sampled. */
fusesim_coverage front_read(const struct front *front, uint64_t counters[COUNTER_ARRAY_SIZE]);

#endif
