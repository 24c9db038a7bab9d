/* Describes an instruction that leaves the pipeline to whoever is watching. */
#include <string.h>

#include "core/helios.h"
#include "core/pipeline.h"

static void add_pairing(const struct pipeline *pipeline, const struct entry *entry,
                        struct event *event)
{
    if (entry->role != ROLE_ALONE) {
        event->pair_kind = entry->pair_kind;
        event->rule = entry->rule;
        event->partner_sequence = is_tail(entry) ? entry->sequence - entry->pair_distance
                                                 : entry->sequence + entry->pair_distance;
    }
    if (predicts_pairs(pipeline) && is_plain_access(&entry->record.instruction)) {
        event->refusal = entry->refusal;
    }
}

static void add_execution(const struct pipeline *pipeline, const struct entry *entry,
                          struct event *event)
{
    /* The ring keeps a head for as long as its tail can be in flight. */
    const struct entry *worker = is_tail(entry) ? window_head(&pipeline->window, entry) : entry;

    event->rename_cycle = entry->rename_cycle;
    if (worker->done_cycle != NEVER) {
        event->issue_cycle = worker->issue_cycle;
        event->done_cycle = worker->done_cycle <= pipeline->cycle ? worker->done_cycle : NEVER;
    }
}

void report_event(const struct pipeline *pipeline, const struct entry *entry, enum fate fate)
{
    bool was_predicted = entry->sequence < pipeline->front_end.predicted &&
                         is_control_transfer(&entry->record.instruction);
    struct event event = {
        .record = &entry->record,
        .sequence = entry->sequence,
        .fate = fate,
        .pair_kind = PAIR_NONE,
        .rule = RULE_NONE,
        .mispredicted = was_predicted && entry->prediction == PREDICTION_WRONG,
        .fetch_cycle = entry->fetch_cycle,
        .decode_cycle = NEVER,
        .rename_cycle = NEVER,
        .issue_cycle = NEVER,
        .done_cycle = NEVER,
        .end_cycle = pipeline->cycle,
    };

    if (entry->sequence < pipeline->window.decoded) {
        event.decode_cycle = entry->decode_cycle;
        add_pairing(pipeline, entry, &event);
    }
    if (entry->sequence < pipeline->window.renamed) {
        add_execution(pipeline, entry, &event);
    }
    pipeline->observer(pipeline->observer_context, &event);
}

void pipeline_snapshot(const struct pipeline *pipeline, uint64_t counters[COUNTER_ARRAY_SIZE])
{
    memcpy(counters, pipeline_counters(pipeline), COUNTER_ARRAY_SIZE * sizeof *counters);

    for (uint64_t sequence = counters[COUNTER_INSTRUCTIONS] + 1;
         sequence < pipeline->front_end.predicted; sequence++) {
        const struct entry *entry = window_entry(&pipeline->window, sequence);
        if (is_control_transfer(&entry->record.instruction)) {
            counters[COUNTER_BRANCHES]--;
            counters[COUNTER_BRANCH_MISPREDICTIONS] -= entry->prediction == PREDICTION_WRONG;
            counters[COUNTER_BRANCH_LATE_TARGETS] -= entry->prediction == PREDICTION_LATE_TARGET;
        }
    }
}
