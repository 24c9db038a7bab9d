/* What the passes share while they work on one function. */
#ifndef FUSE_JOB_H
#define FUSE_JOB_H

#include "alias/module.h"
#include "caif/optimizer.h"
#include "fuse/remarks.h"
#include "ir/target.h"
#include "options/settings.h"

/* The account of fuse/loop/growth.h. */
struct growth {
    uint64_t spent;
    struct extent {
        uint64_t size; /* Zero until it is needed. */
        uint64_t tight_size;
    } module, function;
    LLVMValueRef measured; /* Which function that is. */
};

/* What outlasts a job. */
struct report {
    caif_counts counts;
    struct remarks remarks;
    struct growth growth;
};

static inline void report_clear(struct report *report)
{
    report->counts = (caif_counts){0};
    report->growth = (struct growth){0};
    remarks_clear(&report->remarks);
}

struct job {
    const struct ir_module *ir;
    const struct settings *settings;
    LLVMValueRef function; /* Valid, and with a body. */
    struct target target;
    struct report *report;
    struct module_analysis *module;
};

static inline struct job job_for(struct module_analysis *module, LLVMValueRef function,
                                 struct report *report)
{
    return (struct job){
        .ir = &module->ir,
        .settings = module->settings,
        .function = function,
        .target = target_describe(&module->ir, function),
        .report = report,
        .module = module,
    };
}

/* These two surround all changes to the function. False, with nothing to end, without memory. */
bool job_begin_rewrite(const struct job *job);
void job_end_rewrite(const struct job *job);

/* Why no pass may touch the function, if none may. */
static inline caif_reason job_refusal(const struct job *job)
{
    if (job->settings->level == LEVEL_OFF) {
        return CAIF_REASON_REQUESTED;
    }
    if (job->target.architecture == ARCHITECTURE_OTHER) {
        return CAIF_REASON_TARGET;
    }
    if (job->target.is_unoptimized) {
        return CAIF_REASON_OPTNONE;
    }
    return job->settings->rule_set.memory_pairs ? CAIF_REASON_NONE : CAIF_REASON_NO_MEMORY_RULE;
}

#endif
