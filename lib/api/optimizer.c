/* The optimizer's handle: checks the caller's input and keeps the last run's report. */
#include <caif/optimizer.h>

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <stdlib.h>

#include "fuse/settings.h"

struct caif_optimizer {
    struct settings settings;
    caif_counts counts;
    struct diagnostic error;
};

caif_status caif_optimizer_create(const caif_options *options, caif_optimizer **optimizer)
{
    if (!optimizer) {
        return CAIF_ERROR_ARGUMENT;
    }
    *optimizer = calloc(1, sizeof **optimizer);
    if (!*optimizer) {
        return CAIF_ERROR_MEMORY;
    }
    (*optimizer)->settings = settings_of(options);
    return CAIF_OK;
}

void caif_optimizer_destroy(caif_optimizer *optimizer)
{
    free(optimizer);
}

const char *caif_optimizer_error(const caif_optimizer *optimizer)
{
    return optimizer ? optimizer->error.message : "";
}

caif_status caif_optimizer_run(caif_optimizer *optimizer, LLVMModuleRef module)
{
    if (!optimizer || !module) {
        return CAIF_ERROR_ARGUMENT;
    }

    char *message = NULL;
    caif_status status = CAIF_OK;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message)) {
        status = FAIL(&optimizer->error, CAIF_ERROR_INVALID_IR, "%s", message);
    }
    LLVMDisposeMessage(message);
    return status;
}

caif_status caif_optimizer_run_function(caif_optimizer *optimizer, LLVMValueRef function)
{
    if (!LLVMIsAFunction(function)) {
        return CAIF_ERROR_ARGUMENT;
    }
    return caif_optimizer_run(optimizer, LLVMGetGlobalParent(function));
}

const char *caif_optimizer_remarks(const caif_optimizer *optimizer)
{
    (void)optimizer;
    return "";
}

caif_status caif_optimizer_counts(const caif_optimizer *optimizer, caif_counts *counts)
{
    if (!optimizer || !counts || counts->size < sizeof *counts) {
        return CAIF_ERROR_ARGUMENT;
    }
    size_t size = counts->size;
    *counts = optimizer->counts;
    counts->size = size;
    return CAIF_OK;
}
