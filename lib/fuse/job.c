#include "fuse/job.h"

/* Once for the module, under the name of its first function. */
static void report_limit(const struct job *job)
{
    static const char *const summaries[] = {
        [CAIF_ANALYSIS_POINTS_TO] = "the module's points-to analysis was given up",
        [CAIF_ANALYSIS_FLOW_SENSITIVE] = "the module's flow-sensitive refinement was given up",
        [CAIF_ANALYSIS_SUMMARIES] = "the module's mod/ref summaries and refinement were given up",
    };

    caif_analysis unfinished = module_unfinished_analysis(job->module);
    if (unfinished == CAIF_ANALYSIS_NONE || job->module->is_limit_reported) {
        return;
    }
    struct remark remark = {
        .is_missed = true,
        .name = "NotAnalyzed",
        .summary = summaries[unfinished],
        .subject = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(job->function)),
        .reason = CAIF_REASON_ANALYSIS_BUDGET,
    };
    remarks_add(&job->report->remarks, &remark);
    job->module->is_limit_reported = true;
}

bool job_begin_rewrite(const struct job *job)
{
    if (!module_begin_rewrite(job->module, job->function)) {
        return false;
    }
    report_limit(job);
    return true;
}

void job_end_rewrite(const struct job *job)
{
    module_end_rewrite(job->module, job->function);
}
