/*
 * Fetch: a group of instructions per cycle, up to a taken branch.
 *
 * Only the committed path is fetched. After a misprediction, fetch waits for the branch to resolve.
 */
#include "core/state.h"

static uint64_t look_up_line(struct pipeline *pipeline, uint64_t line)
{
    if (line == pipeline->front_end.line) {
        return pipeline->cycle;
    }
    pipeline->front_end.line = line;
    pipeline->counters[COUNTER_L1I_ACCESSES]++;
    return cache_access(&pipeline->caches.l1i, line, pipeline->cycle);
}

/* Whether the instruction's bytes can be read now. If not, fetch waits for them. */
static bool bytes_are_present(struct pipeline *pipeline, const struct record *record)
{
    const struct hierarchy *caches = &pipeline->caches;
    uint64_t last_line = hierarchy_line(caches, record->pc + record->instruction.length_bytes - 1);
    if (LIKELY(last_line == pipeline->front_end.line)) {
        return true;
    }

    uint64_t first_arrival = look_up_line(pipeline, hierarchy_line(caches, record->pc));
    uint64_t arrival = max_u64(first_arrival, look_up_line(pipeline, last_line));
    pipeline->front_end.resume_cycle = arrival;
    return arrival == pipeline->cycle;
}

static enum prediction predict(struct pipeline *pipeline, const struct record *record,
                               uint64_t next_pc)
{
    /* In an outside trace the PC can jump after any instruction: a trap, which nobody foresees. */
    if (!is_control_transfer(&record->instruction)) {
        return PREDICTION_WRONG;
    }

    enum prediction prediction =
        pipeline->settings.perfect_branches
            ? PREDICTION_CORRECT
            : branch_predictor_follow(&pipeline->branches, record, next_pc);
    pipeline->counters[COUNTER_BRANCHES]++;
    pipeline->counters[COUNTER_BRANCH_MISPREDICTIONS] += prediction == PREDICTION_WRONG;
    pipeline->counters[COUNTER_BRANCH_LATE_TARGETS] += prediction == PREDICTION_LATE_TARGET;
    return prediction;
}

/* Follows a change of flow, and tells whether the prediction lets the group go on. */
static bool follow_flow(struct pipeline *pipeline, struct entry *entry, uint64_t next_pc)
{
    struct front_end *front_end = &pipeline->front_end;
    if (entry->sequence >= front_end->predicted) {
        front_end->predicted = entry->sequence + 1;
        entry->prediction = predict(pipeline, &entry->record, next_pc);
    }

    if (entry->prediction == PREDICTION_WRONG) {
        front_end->awaited_branch = entry;
        front_end->resume_cycle = NEVER;
        note_restart(front_end, entry->sequence + 1);
    } else if (entry->prediction == PREDICTION_LATE_TARGET) {
        front_end->resume_cycle = pipeline->cycle + pipeline->settings.l1i.latency_cycles + 1;
    }
    return entry->prediction == PREDICTION_CORRECT;
}

/* Fetches the next instruction, and tells whether the group goes on after it. */
static bool fetch_one(struct pipeline *pipeline)
{
    struct window *window = &pipeline->window;
    struct entry *entry = window_entry(window, window->fetched);
    const struct record *record = &entry->record;
    if (!bytes_are_present(pipeline, record)) {
        return false;
    }

    entry->sequence = window->fetched++;
    entry->fetch_cycle = pipeline->cycle;
    if (UNLIKELY(window->fetched == window->supplied)) {
        return false;
    }

    uint64_t next_pc = window_entry(window, window->fetched)->record.pc;
    bool falls_through = next_pc == record->pc + record->instruction.length_bytes;
    if (LIKELY(falls_through && !is_control_transfer(&record->instruction))) {
        return true;
    }
    entry->taken = !falls_through;
    return follow_flow(pipeline, entry, next_pc) && falls_through;
}

bool fetch_stage(struct pipeline *pipeline)
{
    const struct window *window = &pipeline->window;
    uint64_t width = pipeline->settings.fetch_width;

    /* The buffer holds the groups that are on their way through the cache, and one more. */
    bool has_room =
        window->fetched - window->decoded <= width * pipeline->settings.l1i.latency_cycles;
    if (pipeline->cycle < pipeline->front_end.resume_cycle || !has_room ||
        window->fetched == window->supplied) {
        return false;
    }

    while (width > 0 && fetch_one(pipeline)) {
        width--;
    }
    return true;
}
