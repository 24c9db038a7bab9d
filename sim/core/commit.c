/* Commit: retires finished operations in order. What is counted here really happened. */
#include "core/memory.h"

static void commit_one(struct pipeline *pipeline, const struct entry *entry)
{
    uint64_t instructions = 1;
    if (entry->role == ROLE_HEAD) {
        instructions = 2;
        pipeline->counters[entry->pair_kind]++;
    }

    if (entry_unit(entry) == RISCV_UNIT_LOAD) {
        pipeline->used.lq--;
        pipeline->counters[COUNTER_LOADS] += instructions;
    } else if (entry_unit(entry) == RISCV_UNIT_STORE) {
        commit_store(pipeline, entry);
        pipeline->counters[COUNTER_STORES] += instructions;
    }

    pipeline->used.rob--;
    pipeline->scheduler.oldest_age = entry->operation.age;
    pipeline->window.committed += instructions;
}

bool commit_stage(struct pipeline *pipeline)
{
    const struct window *window = &pipeline->window;
    uint64_t first = window->committed;

    for (uint64_t slots = min_u64(pipeline->settings.commit_width, pipeline->used.rob); slots > 0;
         slots--) {
        const struct entry *entry = window_entry(window, window->committed);
        if (entry->done_cycle > pipeline->cycle) {
            break;
        }
        commit_one(pipeline, entry);
    }

    pipeline->counters[COUNTER_INSTRUCTIONS] += window->committed - first;
    return window->committed != first;
}
