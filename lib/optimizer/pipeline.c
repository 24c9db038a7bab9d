#include "optimizer/pipeline.h"

#include "fuse/copies.h"
#include "fuse/loop/jam.h"
#include "fuse/loop/lift.h"
#include "fuse/loop/overlap.h"
#include "fuse/loop/separate.h"
#include "fuse/loop/unroll.h"
#include "fuse/loop/version.h"
#include "fuse/loop/widen.h"
#include "fuse/plan.h"
#include "fuse/prune.h"
#include "fuse/tidy.h"
#include "speculate/explain.h"
#include "speculate/motion.h"

static bool skips(const struct job *job)
{
    caif_reason reason = job_refusal(job);
    if (reason == CAIF_REASON_NONE) {
        return false;
    }
    struct remark remark = {
        .is_missed = true,
        .name = "Skipped",
        .summary = "function left alone",
        .subject = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(job->function)),
        .reason = reason,
    };
    remarks_add(&job->report->remarks, &remark);
    return true;
}

/* A function that has grown holds copies. */
static bool clean_up(const struct job *job, uint64_t spent_before)
{
    return job->report->growth.spent > spent_before ? tidy_function(job)
                                                    : prune_repeated_loads(job);
}

/* Runs a loop pass, and tidies up after it if it has copied anything. */
static bool run_tidily(const struct job *job, bool (*pass)(const struct job *))
{
    uint64_t spent_before = job->report->growth.spent;
    return pass(job) && (job->report->growth.spent == spent_before || tidy_function(job));
}

static bool prepare_loops(const struct job *job)
{
    return separate_loops(job) && widen_counters(job) && run_tidily(job, jam_loops) &&
           run_tidily(job, version_loops) && lift_invariants(job);
}

bool pipeline_speculate(const struct job *job)
{
    if (skips(job)) {
        return true;
    }
    bool succeeded = motion_run(job);
    motion_finish(job);
    return succeeded;
}

bool pipeline_run(const struct job *job)
{
    if (!odds_explain(job)) {
        return false;
    }
    if (skips(job)) {
        return true;
    }

    struct unrolling unrolling = {0};
    struct plan plan = {0};
    uint64_t spent_before = job->report->growth.spent;
    prune_dead_code(job);
    bool succeeded =
        prepare_loops(job) && unroll_loops(job, &unrolling) && clean_up(job, spent_before);
    if (job->report->growth.spent > spent_before) {
        overlap_remove_notes(job->ir, job->function);
    }
    copies_expand(job);
    prune_dead_code(job);
    succeeded = succeeded && motion_run(job) && plan_build(&plan, job) && plan_apply(&plan, job);
    prune_dead_code(job);
    motion_finish(job);
    unroll_finish(job, &unrolling);

    plan_clear(&plan);
    return succeeded;
}
