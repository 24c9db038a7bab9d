/* Guessing a pair at decode, and recovering when the guess proves wrong. */
#include "core/helios.h"
#include "core/memory.h"

static enum refusal judge_head(const struct pipeline *pipeline, const struct entry *head,
                               const struct entry *tail)
{
    const struct riscv_instruction *first = &head->record.instruction;
    const struct riscv_instruction *second = &tail->record.instruction;
    if (first->unit != second->unit || head->role != ROLE_ALONE) {
        return REFUSAL_HEAD_UNSUITABLE;
    }
    if (head->sequence + 1 == tail->sequence && first->destination == second->source1) {
        return REFUSAL_DEPENDS_ON_HEAD;
    }

    /* With one base register, a store pair's span shows in its offsets. */
    if (first->unit == RISCV_UNIT_STORE &&
        (first->source1 != second->source1 ||
         !offsets_within_span(first, second, &pipeline->settings))) {
        return REFUSAL_STORE_BASES_DIFFER;
    }
    return REFUSAL_NONE;
}

static enum refusal try_to_pair(struct pipeline *pipeline, struct entry *tail)
{
    unsigned distance = pair_predict(&pipeline->helios.predictor, site_of(tail));
    if (distance == 0 || tail == pipeline->front_end.awaited_branch) {
        return REFUSAL_NOT_PREDICTED;
    }
    if (distance > tail->sequence - pipeline->window.renamed) {
        return REFUSAL_HEAD_LEFT_QUEUE;
    }

    struct entry *head = window_entry(&pipeline->window, tail->sequence - distance);
    enum refusal refusal = judge_head(pipeline, head, tail);
    if (refusal == REFUSAL_NONE) {
        enum pair_kind kind = distance == 1 ? PAIR_DBR : PAIR_NON_CONSECUTIVE;
        join_pair(head, tail, (struct pairing){kind, RULE_NONE});
        pipeline->counters[COUNTER_FUSION_PREDICTIONS]++;
    }
    return refusal;
}

void helios_predict(struct pipeline *pipeline, struct entry *tail)
{
    /* A tail that was flushed has lost its head, and keeps the reason. */
    if (tail->sequence != pipeline->helios.split_tail) {
        tail->refusal = tail->role == ROLE_ALONE ? try_to_pair(pipeline, tail) : REFUSAL_NONE;
    }
}

static void give_up(struct pipeline *pipeline, struct entry *head, enum refusal refusal)
{
    struct entry *tail = window_tail(&pipeline->window, head);
    pipeline->counters[COUNTER_FUSION_MISPREDICTIONS]++;
    pair_punish(&pipeline->helios.predictor, site_of(tail));

    /* The flush still needs to know that this was a tail, which holds no entries. */
    head->role = ROLE_ALONE;
    tail->refusal = refusal;
    request_flush(pipeline, tail->sequence);
}

void helios_verify_span(struct pipeline *pipeline, struct entry *head)
{
    const struct entry *tail = window_tail(&pipeline->window, head);
    uint64_t first = min_u64(head->record.address, tail->record.address);
    uint64_t last = max_u64(last_byte(head), last_byte(tail));
    if (last - first >= pipeline->settings.pair_span_bytes) {
        give_up(pipeline, head, REFUSAL_SPAN_TOO_WIDE);
    }
}

/* Rename keeps a load that is expected to meet a store out of a pair that holds one. */
static void remember_blocked_loads(struct pipeline *pipeline, const struct link *waiter)
{
    for (; waiter; waiter = waiter->next) {
        const struct entry *load = waiter->operation->entry;
        const struct entry *tail = second_access(&pipeline->window, load);
        dependence_train(&pipeline->dependences, first_access(load)->record.pc, true);
        if (tail) {
            dependence_train(&pipeline->dependences, tail->record.pc, true);
        }
    }
}

static struct entry *oldest_distant_head(const struct window *window)
{
    for (uint64_t sequence = window->committed; sequence < window->renamed; sequence++) {
        struct entry *entry = window_entry(window, sequence);
        if (entry->role == ROLE_DISTANT_HEAD) {
            return entry;
        }
    }
    return NULL;
}

/*
 * A cycle through memory cannot be seen at rename, and neither can a catalyst that is larger than
 * the queues. Hardware would time out; the model acts in the first cycle in which it is certain.
 */
bool helios_break_deadlock(struct pipeline *pipeline)
{
    if (helios_unfuse_open_pairs(pipeline, REFUSAL_DEADLOCK)) {
        return true;
    }
    struct entry *head = oldest_distant_head(&pipeline->window);
    if (!head) {
        return false;
    }

    const struct store_queue *queue = &pipeline->stores;
    for (uint64_t number = queue->oldest; number < queue->next; number++) {
        remember_blocked_loads(pipeline, store_queue_at(queue, number)->data_waiters);
        remember_blocked_loads(pipeline, store_queue_at(queue, number)->drain_waiters);
    }
    give_up(pipeline, head, REFUSAL_DEADLOCK);
    flush(pipeline, pipeline->flush_from);
    return true;
}
