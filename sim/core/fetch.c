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

/* Moves on to the lines of an instruction. If they are absent, fetch waits for them. */
static bool enter_lines(struct pipeline *pipeline, uint64_t pc, uint64_t last_line)
{
    uint64_t first_arrival = look_up_line(pipeline, hierarchy_line(&pipeline->caches, pc));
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

/* Follows a branch or a break in the flow, and tells whether the group goes on. */
static bool follow_flow(struct pipeline *pipeline, struct entry *entry, uint64_t end)
{
    struct front_end *front_end = &pipeline->front_end;
    if (UNLIKELY(entry->sequence + 1 == pipeline->window.supplied)) {
        return false; /* The last instruction has no outcome. */
    }

    uint64_t next_pc = entry->following->record.pc;
    entry->taken = next_pc != end;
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
    return entry->prediction == PREDICTION_CORRECT && !entry->taken;
}

/* Fetches a group of at most `most` instructions, and returns how many. */
static uint64_t fetch_group(struct pipeline *pipeline, uint64_t most)
{
    struct entry *entry = window_entry(&pipeline->window, pipeline->window.fetched);
    uint64_t cycle = pipeline->cycle;
    unsigned line_shift = pipeline->caches.line_shift;

    for (uint64_t count = 0; count < most; count++, entry = entry->following) {
        const struct record *record = &entry->record;
        uint64_t end = record->pc + record->instruction.length_bytes;
        uint64_t last_line = (end - 1) >> line_shift;
        if (last_line != pipeline->front_end.line &&
            !enter_lines(pipeline, record->pc, last_line)) {
            return count;
        }

        entry->fetch_cycle = cycle;
        bool runs_straight =
            entry->following->record.pc == end && !is_control_transfer(&record->instruction);
        if (!runs_straight && !follow_flow(pipeline, entry, end)) {
            return count + 1;
        }
    }
    return most;
}

bool fetch_stage(struct pipeline *pipeline)
{
    struct window *window = &pipeline->window;
    uint64_t width = pipeline->settings.fetch_width;

    /* The buffer holds the groups that are on their way through the cache, and one more. */
    bool has_room =
        window->fetched - window->decoded <= width * pipeline->settings.l1i.latency_cycles;
    if (pipeline->cycle < pipeline->front_end.resume_cycle || !has_room ||
        window->fetched == window->supplied) {
        return false;
    }

    window->fetched += fetch_group(pipeline, min_u64(width, window->supplied - window->fetched));
    return true;
}
