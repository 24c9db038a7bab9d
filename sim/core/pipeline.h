/* The out-of-order core, as the rest of the library sees it: records go in, counters come out. */
#ifndef CORE_PIPELINE_H
#define CORE_PIPELINE_H

#include "config/settings.h"
#include "report/event.h"

struct pipeline;

/* The settings must have passed settings_check. Both are copied. NULL when out of memory. */
struct pipeline *pipeline_create(const struct settings *settings, const struct rule_set *rules);
void pipeline_destroy(struct pipeline *pipeline);

/*
 * Takes the next instructions, and simulates as many cycles as they determine. How a stream is cut
 * into batches makes no difference. False if the watchdog finds the pipeline stuck.
 */
bool pipeline_consume(struct pipeline *pipeline, const struct record *records, size_t count,
                      struct diagnostic *error);

/* Simulates until everything has committed. More records may follow. */
bool pipeline_drain(struct pipeline *pipeline, struct diagnostic *error);

/* Shows an empty pipeline's caches the instructions that it skips. No time passes. */
void pipeline_warm(struct pipeline *pipeline, const struct record *records, size_t count);

/* Sets the one observer, or none. It may be changed at any time, by the observer too. */
void pipeline_observe(struct pipeline *pipeline, event_observer *observer, void *context);

/* Indexed by enum counter. */
const uint64_t *pipeline_counters(const struct pipeline *pipeline);

/* Copies the counters, less the branches that have been predicted and have yet to commit. */
void pipeline_snapshot(const struct pipeline *pipeline, uint64_t counters[COUNTER_ARRAY_SIZE]);

#endif
