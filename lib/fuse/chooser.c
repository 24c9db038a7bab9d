#include "fuse/chooser.h"

#include "fuse/cost.h"
#include "fuse/fusible.h"

enum {
    /* Instructions. A store that rises takes all the work for its value along; one that sinks takes
     * nothing, so beyond this distance that is tried first. */
    FARTHEST_STORE_RISE = 16
};

bool chooser_is_available(const struct chooser *chooser, const struct scanned_access *scanned,
                          caif_mod_ref effect)
{
    LLVMValueRef instruction = scanned->access.instruction;
    return scanned->access.effect == effect &&
           (effect != CAIF_MOD_REF_READ || LLVMGetFirstUse(instruction)) &&
           !map_find(&chooser->plan->paired, pointer_key(instruction));
}

bool chooser_next_tail(struct chooser *chooser, struct candidate *candidate)
{
    const struct access *head = &candidate->head->access;
    while (pairs_next_tail(&chooser->scan, candidate)) {
        if (chooser_is_available(chooser, candidate->tail, head->effect) &&
            is_fusible(&chooser->job->settings->rule_set, &chooser->alias.addresses, head,
                       &candidate->tail->access, candidate->distance_bytes)) {
            return true;
        }
    }
    return false;
}

static struct step consider_move(struct chooser *chooser, struct hoist_request request)
{
    struct step step = step_examine(chooser->job, &chooser->hoister, request, &chooser->move);
    if (step.clustering.reason == CAIF_REASON_NONE) {
        caif_reason reason = cost_of_pairing(chooser->job, &chooser->surroundings, &chooser->draft,
                                             &step, &chooser->move);
        step_choose(&step, reason == CAIF_REASON_NONE ? CAIF_ACTION_PACK : CAIF_ACTION_LEAVE,
                    reason);
    }
    return step;
}

struct step chooser_consider(struct chooser *chooser, const struct scanned_access *first,
                             const struct scanned_access *second)
{
    size_t one = draft_position(&chooser->draft, first->access.instruction);
    size_t other = draft_position(&chooser->draft, second->access.instruction);
    const LLVMValueRef *order = chooser->draft.instructions;
    struct hoist_request request = {.head = order[min_u64(one, other)],
                                    .tail = order[max_u64(one, other)],
                                    .assumed_order = order + min_u64(one, other)};

    request.sinks = step_may_sink(chooser->job) && first->access.effect == CAIF_MOD_REF_WRITE &&
                    max_u64(one, other) - min_u64(one, other) > FARTHEST_STORE_RISE;
    struct step step = consider_move(chooser, request);
    if (step.action != CAIF_ACTION_LEAVE || !step_may_turn(chooser->job, &step)) {
        return step;
    }

    request.sinks = !request.sinks;
    struct step turned = consider_move(chooser, request);
    bool is_better =
        turned.action != CAIF_ACTION_LEAVE || (turned.clustering.reason == CAIF_REASON_NONE &&
                                               step.clustering.reason != CAIF_REASON_NONE);
    return is_better ? turned : step;
}

bool chooser_accept(struct chooser *chooser, const struct step *step)
{
    draft_make(&chooser->draft, &chooser->move);
    return hoist_pin(&chooser->hoister, step->head.instruction, step->tail.instruction) &&
           plan_append(chooser->plan, step);
}

/* Appends the head's first pair that works out, or failing that its first one that does not. */
static bool choose_tail(struct chooser *chooser, const struct scanned_access *head)
{
    struct step first_miss = {0};
    struct candidate candidate = {.head = head};
    unsigned refusals = 0;
    while (refusals < CHOOSER_REFUSALS_PER_HEAD && chooser_next_tail(chooser, &candidate)) {
        struct step step = chooser_consider(chooser, head, candidate.tail);
        if (step.action != CAIF_ACTION_LEAVE) {
            return chooser_accept(chooser, &step);
        }
        if (refusals++ == 0) {
            first_miss = step;
        }
    }
    return refusals == 0 || plan_append(chooser->plan, &first_miss);
}

bool choose_first_come(struct chooser *chooser, caif_mod_ref effect)
{
    for (size_t index = 0; index < chooser->scan.accesses.count; index++) {
        const struct scanned_access *head = &chooser->scan.accesses.items[index];
        if (chooser_is_available(chooser, head, effect) && !choose_tail(chooser, head)) {
            return false;
        }
    }
    return true;
}
