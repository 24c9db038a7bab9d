#include "fuse/step.h"

#include "fuse/fusible.h"
#include "fuse/pack.h"

static caif_reason measure(const struct job *job, struct addresses *addresses, struct step *step)
{
    if (!access_describe(job->ir, step->head.instruction, &step->head) ||
        !access_describe(job->ir, step->tail.instruction, &step->tail)) {
        return CAIF_REASON_NOT_A_PAIR;
    }

    struct address head = address_of(addresses, step->head.pointer);
    struct address tail = address_of(addresses, step->tail.pointer);
    bool fuses = address_distance(&head, &tail, &step->distance_bytes) &&
                 is_fusible(&job->settings->rule_set, addresses, &step->head, &step->tail,
                            step->distance_bytes);
    return fuses ? CAIF_REASON_NONE : CAIF_REASON_NOT_FUSIBLE;
}

struct step step_examine(const struct job *job, struct hoister *hoister, LLVMValueRef head,
                         LLVMValueRef tail, struct move *move)
{
    struct step step = {.head.instruction = head, .tail.instruction = tail};
    step.clustering.reason = job_refusal(job);
    if (step.clustering.reason == CAIF_REASON_NONE) {
        step.clustering.reason = measure(job, &hoister->alias->addresses, &step);
    }
    if (step.clustering.reason == CAIF_REASON_NONE) {
        bool shares_base =
            ir_without_offsets(step.head.pointer) == ir_without_offsets(step.tail.pointer);
        struct hoist_request request = {head, tail, !shares_base, step.distance_bytes};
        step.clustering = hoist_check(hoister, request, move);
        step.packing = pack_refusal(&job->target, &step.head, &step.tail);
    }
    step.reason = step.clustering.reason;
    return step;
}

caif_reason step_refusal(const struct step *step, caif_action action)
{
    if (action == CAIF_ACTION_LEAVE) {
        return CAIF_REASON_NONE;
    }
    bool needs_more = action == CAIF_ACTION_PACK && step->clustering.reason == CAIF_REASON_NONE;
    return needs_more ? step->packing : step->clustering.reason;
}

void step_choose(struct step *step, caif_action action, caif_reason reason)
{
    if (step->clustering.reason != CAIF_REASON_NONE) {
        step->action = CAIF_ACTION_LEAVE;
        step->reason = step->clustering.reason;
    } else if (action != CAIF_ACTION_LEAVE && step->packing != CAIF_REASON_NONE) {
        step->action = CAIF_ACTION_CLUSTER;
        step->reason = step->packing;
    } else {
        step->action = action;
        step->reason = action == CAIF_ACTION_PACK ? CAIF_REASON_NONE : reason;
    }
}
