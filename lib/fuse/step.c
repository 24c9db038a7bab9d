#include "fuse/step.h"

#include "fuse/fusible.h"
#include "fuse/pack.h"

static caif_reason measure(const struct job *job, struct addresses *addresses, struct step *step)
{
    if (!access_describe(job->ir, step->head.instruction, &step->head) ||
        !access_describe(job->ir, step->tail.instruction, &step->tail)) {
        return CAIF_REASON_NOT_A_PAIR;
    }

    bool fuses = addresses_distance(addresses, step->head.pointer, step->tail.pointer,
                                    &step->distance_bytes) &&
                 is_fusible(&job->settings->rule_set, addresses, &step->head, &step->tail,
                            step->distance_bytes);
    return fuses ? CAIF_REASON_NONE : CAIF_REASON_NOT_FUSIBLE;
}

struct step step_examine(const struct job *job, struct hoister *hoister,
                         struct hoist_request request, struct move *move)
{
    struct step step = {
        .head.instruction = request.head, .tail.instruction = request.tail, .sinks = request.sinks};
    step.clustering.reason = job_refusal(job);
    if (step.clustering.reason == CAIF_REASON_NONE) {
        step.clustering.reason = measure(job, &hoister->alias->addresses, &step);
    }
    if (step.clustering.reason == CAIF_REASON_NONE) {
        request.derives_address =
            ir_without_offsets(step.head.pointer) != ir_without_offsets(step.tail.pointer);
        request.distance_bytes = step.distance_bytes;
        step.clustering = hoist_check(hoister, request, move);
        step.packing = pack_refusal(&job->target, &step.head, &step.tail);
    }
    step.reason = step.clustering.reason;
    return step;
}

/* Other refusals hold in both directions. */
bool step_may_turn(const struct job *job, const struct step *step)
{
    switch (step->reason) {
    case CAIF_REASON_IMMOVABLE:
    case CAIF_REASON_TAIL_CONFLICT:
    case CAIF_REASON_CHAIN_CONFLICT:
    case CAIF_REASON_HEAD_CONFLICT:
    case CAIF_REASON_SINK_CONFLICT:
    case CAIF_REASON_DEPENDENT_CONFLICT:
    case CAIF_REASON_SYNCHRONIZES:
    case CAIF_REASON_SCOPE:
    case CAIF_REASON_PRESSURE:
    case CAIF_REASON_LIVE_ACROSS_CALL:
        return step_may_sink(job);
    default:
        return false;
    }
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
