/* Passing on the news that something has issued, and so has a time. */
#ifndef CORE_WAKEUP_H
#define CORE_WAKEUP_H

#include "core/idiom.h"

/* Empties a list whose operations get what they wait for in `cycle`, which lies ahead. */
static inline void wake(struct pipeline *pipeline, struct link **list, uint64_t cycle)
{
    for (struct link *link = *list; link; link = link->next) {
        struct operation *operation = link->operation;
        operation->ready_cycle = max_u64(operation->ready_cycle, cycle);
        if (--operation->lacking == 0) {
            operation->ready_cycle += operation->lead_cycles;
            wheel_insert(&pipeline->wheel, operation, pipeline->cycle);
        }
    }
    *list = NULL;
}

/* An instruction or pair has issued for good, and its results arrive in `done_cycle`. */
static inline void complete(struct pipeline *pipeline, struct entry *entry, uint64_t done_cycle)
{
    if (UNLIKELY(is_idiom(entry))) {
        done_cycle = idiom_done_cycle(pipeline, entry, done_cycle);
    }

    entry->issue_cycle = pipeline->cycle;
    entry->done_cycle = done_cycle;
    pipeline->used.iq--;
    wake(pipeline, &entry->waiters, done_cycle);

    struct front_end *front_end = &pipeline->front_end;
    if (UNLIKELY(entry == front_end->awaited_branch)) {
        front_end->awaited_branch = NULL;
        front_end->resume_cycle = done_cycle + front_end->redirect_cycles;
    }
}

#endif
