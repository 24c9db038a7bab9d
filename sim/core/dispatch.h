/*
 * Dispatch: links a renamed instruction to the producers of its sources, and starts its wait. It
 * runs after issue, so what it marks as ready issues in the next cycle at the earliest.
 *
 * A pair is one operation. It waits for the sources of both halves, and produces both results.
 */
#ifndef CORE_DISPATCH_H
#define CORE_DISPATCH_H

#include "core/state.h"

/* A load or store that is alone, or a head. A distant head only reserves its place. */
void dispatch_access(struct pipeline *pipeline, struct entry *entry);

void dispatch_idiom(struct pipeline *pipeline, struct entry *head);

void dispatch_distant_tail(struct pipeline *pipeline, const struct entry *tail);

/* Lets a distant head that was unfused go on alone. */
void dispatch_release(struct pipeline *pipeline, struct entry *head);

/* After a flush: takes a survivor's entries again, and dispatches what of it has not issued. */
void dispatch_again(struct pipeline *pipeline, struct entry *entry);

/* Takes the instructions before `sequence` out of the rename table. */
void forget_producers_before(struct pipeline *pipeline, uint64_t sequence);

static inline void await_result(struct operation *operation, struct entry *producer)
{
    if (producer->done_cycle == NEVER) {
        wait_in(operation, &producer->waiters);
    } else {
        operation->ready_cycle = max_u64(operation->ready_cycle, producer->done_cycle);
    }
}

static inline void schedule(struct pipeline *pipeline, struct operation *operation)
{
    if (operation->lacking > 0) {
        return;
    }
    if (operation->ready_cycle == pipeline->cycle + 1) {
        mark_ready(operation);
    } else {
        wheel_insert(&pipeline->wheel, operation, pipeline->cycle);
    }
}

static inline void define_result(struct pipeline *pipeline, const struct entry *half,
                                 struct entry *producer)
{
    pipeline->producers[half->record.instruction.destination] = producer;
}

static inline void dispatch_computation(struct pipeline *pipeline, struct entry *entry)
{
    const struct riscv_instruction *instruction = &entry->record.instruction;
    struct operation *operation = &entry->operation;
    begin_waiting(operation, pipeline->cycle + 1);

    await_result(operation, pipeline->producers[instruction->source1]);
    await_result(operation, pipeline->producers[instruction->source2]);
    if (instruction->source3 != RISCV_ZERO) {
        await_result(operation, pipeline->producers[instruction->source3]);
    }
    schedule(pipeline, operation);
    define_result(pipeline, entry, entry);
}

#endif
