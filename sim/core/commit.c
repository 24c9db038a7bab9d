/* Commit: retires finished operations in order. What is counted here really happened. */
#include "core/helios.h"
#include "core/memory.h"

static bool is_done(struct pipeline *pipeline, const struct entry *entry)
{
    if (entry->done_cycle <= pipeline->cycle) {
        return true;
    }
    pipeline->commit_awaits_cycle = entry->done_cycle;
    return false;
}

/* A tail's effect cannot be taken back, so nothing before it may still fault or flush. */
static bool catalyst_is_done(struct pipeline *pipeline, const struct entry *head)
{
    uint64_t *next = &pipeline->helios.finished_until;
    for (*next = max_u64(*next, head->sequence); *next < head->sequence + head->pair_distance;
         ++*next) {
        const struct entry *entry = window_entry(&pipeline->window, *next);
        if (!is_tail(entry) && !is_done(pipeline, entry)) {
            return false;
        }
    }
    return true;
}

static void count_pair(struct pipeline *pipeline, const struct entry *head)
{
    pipeline->counters[head->pair_kind]++;
    pipeline->counters[counter_of_rule(head->rule)]++;
    pipeline->counters[COUNTER_CATALYST_INSTRUCTIONS] += head->pair_distance - 1;
}

static void train_pair_predictor(struct pipeline *pipeline, const struct entry *entry)
{
    pair_train(&pipeline->helios.predictor, site_of(entry), entry_unit(entry) == RISCV_UNIT_STORE,
               hierarchy_line(&pipeline->caches, entry->record.address), entry->sequence);
}

static void commit_access(struct pipeline *pipeline, const struct entry *entry)
{
    bool is_load = entry_unit(entry) == RISCV_UNIT_LOAD;
    pipeline->counters[is_load ? COUNTER_LOADS : COUNTER_STORES]++;
    if (is_tail(entry) && !is_idiom(entry)) {
        return;
    }

    if (is_load) {
        pipeline->used.lq--;
        pipeline->counters[COUNTER_LQ_READS]++;
    } else {
        commit_store(pipeline, entry);
    }

    if (entry->role == ROLE_ALONE && predicts_pairs(pipeline)) {
        train_pair_predictor(pipeline, entry);
    }
}

/* Frees an operation's ROB entry, if it is finished. */
static bool retire(struct pipeline *pipeline, const struct entry *entry)
{
    if (!is_done(pipeline, entry) ||
        (entry->role == ROLE_DISTANT_HEAD && !catalyst_is_done(pipeline, entry))) {
        return false;
    }
    pipeline->used.rob--;
    if (entry->role != ROLE_ALONE) {
        count_pair(pipeline, entry);
    }
    return true;
}

bool commit_stage(struct pipeline *pipeline)
{
    struct window *window = &pipeline->window;
    uint64_t in_flight = window->renamed - window->committed;
    uint64_t slots = pipeline->settings.commit_width;

    uint64_t count = 0;
    const struct entry *entry = window_entry(window, window->committed);
    for (; count < in_flight; count++, entry = entry->following) {
        if (!is_tail(entry) && (slots-- == 0 || !retire(pipeline, entry))) {
            break;
        }

        pipeline->counters[COUNTER_INSTRUCTIONS]++;
        if (is_plain_access(&entry->record.instruction)) {
            commit_access(pipeline, entry);
        }
        if (UNLIKELY(pipeline->observer)) {
            report_event(pipeline, entry, FATE_COMMITTED);
        }
    }

    window->committed += count;
    return count > 0;
}
