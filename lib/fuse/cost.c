#include "fuse/cost.h"

bool costs_prepare(struct costs *costs, struct arena *arena, const struct job *job,
                   const struct pair_scan *scan)
{
    (void)arena;
    (void)scan;
    costs->job = job;
    return true;
}

static bool is_split(const struct target *target, const struct access *access)
{
    return !target->allows_misaligned && LLVMGetAlignment(access->instruction) < access->size_bytes;
}

struct advice costs_advise(struct costs *costs, const struct candidate *candidate,
                           const struct move *move)
{
    (void)move;
    const struct job *job = costs->job;
    if (is_split(&job->target, &candidate->head->access) ||
        is_split(&job->target, &candidate->tail->access)) {
        return (struct advice){CAIF_ACTION_LEAVE, CAIF_REASON_MISALIGNED};
    }
    if (job->settings->pack == PACKING_OFF) {
        return (struct advice){CAIF_ACTION_CLUSTER, CAIF_REASON_REQUESTED};
    }
    return (struct advice){CAIF_ACTION_PACK, CAIF_REASON_NONE};
}
