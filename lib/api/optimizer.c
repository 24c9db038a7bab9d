/* The optimizer's handle: checks the caller's input and keeps the last run's report. */
#include "caif/optimizer.h"

#include <stdlib.h>

#include "api/options.h"
#include "api/verify.h"
#include "ir/version.h"
#include "ir/walk.h"
#include "optimizer/pipeline.h"
#include "support/sized.h"

struct caif_optimizer {
    struct settings settings;
    struct report report;
    struct diagnostic error;
};

caif_status caif_optimizer_create(const caif_options *options, caif_optimizer **optimizer)
{
    if (!optimizer) {
        return CAIF_ERROR_ARGUMENT;
    }
    *optimizer = NULL;
    if (!version_matches()) {
        return CAIF_ERROR_VERSION;
    }

    caif_optimizer *created = calloc(1, sizeof *created);
    if (!created) {
        return CAIF_ERROR_MEMORY;
    }
    created->settings = settings_of(options);
    created->report.remarks.enabled = created->settings.remarks;
    *optimizer = created;
    return CAIF_OK;
}

void caif_optimizer_destroy(caif_optimizer *optimizer)
{
    if (optimizer) {
        report_clear(&optimizer->report);
        free(optimizer);
    }
}

const char *caif_optimizer_error(const caif_optimizer *optimizer)
{
    return optimizer ? optimizer->error.message : "";
}

typedef bool pipeline(const struct job *job);

/* A module of which every function is left alone is never analysed. */
static bool rewrite(const struct job *job, pipeline *passes)
{
    bool succeeded =
        (job_refusal(job) != CAIF_REASON_NONE || job_begin_rewrite(job)) && passes(job);
    job_end_rewrite(job);
    return succeeded;
}

static caif_status optimize(caif_optimizer *optimizer, struct module_analysis *module,
                            LLVMValueRef function, pipeline *passes)
{
    if (optimizer->settings.level == LEVEL_OFF || LLVMCountBasicBlocks(function) == 0) {
        return CAIF_OK;
    }
    struct job job = job_for(module, function, &optimizer->report);
    if (!rewrite(&job, passes) || optimizer->report.remarks.arena.exhausted) {
        return FAIL(&optimizer->error, CAIF_ERROR_MEMORY, "out of memory");
    }
    return CAIF_OK;
}

static caif_status run_module(caif_optimizer *optimizer, LLVMModuleRef module, pipeline *passes)
{
    if (!optimizer) {
        return CAIF_ERROR_ARGUMENT;
    }
    report_clear(&optimizer->report);
    if (!module) {
        return FAIL(&optimizer->error, CAIF_ERROR_ARGUMENT, "the module is NULL");
    }

    caif_status status = verify_module(module, &optimizer->error);
    struct module_analysis analysis = module_analysis_of_all(module, &optimizer->settings);
    FOR_EACH_FUNCTION (function, module) {
        status = status == CAIF_OK ? optimize(optimizer, &analysis, function, passes) : status;
    }
    module_forget(&analysis);
    return status;
}

static caif_status run_function(caif_optimizer *optimizer, LLVMValueRef function, pipeline *passes)
{
    if (!optimizer) {
        return CAIF_ERROR_ARGUMENT;
    }
    report_clear(&optimizer->report);
    if (!LLVMIsAFunction(function) || !LLVMGetGlobalParent(function)) {
        return FAIL(&optimizer->error, CAIF_ERROR_ARGUMENT, "the value is not a module's function");
    }

    caif_status status = verify_function(function, &optimizer->error);
    struct module_analysis analysis =
        module_analysis_for(LLVMGetGlobalParent(function), &optimizer->settings);
    return status == CAIF_OK ? optimize(optimizer, &analysis, function, passes) : status;
}

caif_status caif_optimizer_run(caif_optimizer *optimizer, LLVMModuleRef module)
{
    return run_module(optimizer, module, pipeline_run);
}

caif_status caif_optimizer_run_function(caif_optimizer *optimizer, LLVMValueRef function)
{
    return run_function(optimizer, function, pipeline_run);
}

caif_status caif_optimizer_speculate(caif_optimizer *optimizer, LLVMModuleRef module)
{
    return run_module(optimizer, module, pipeline_speculate);
}

caif_status caif_optimizer_speculate_function(caif_optimizer *optimizer, LLVMValueRef function)
{
    return run_function(optimizer, function, pipeline_speculate);
}

const char *caif_optimizer_remarks(const caif_optimizer *optimizer)
{
    return optimizer ? remarks_text(&optimizer->report.remarks) : "";
}

caif_status caif_optimizer_get_counts(const caif_optimizer *optimizer, caif_counts *counts)
{
    if (!optimizer || !sized_is_usable(counts)) {
        return CAIF_ERROR_ARGUMENT;
    }
    sized_write(counts, &optimizer->report.counts, sizeof *counts);
    return CAIF_OK;
}
