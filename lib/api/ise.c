/* The handle that discovers custom instructions: it works on a copy, and keeps only plain data. */
#include "caif/ise.h"

#include <llvm-c/Core.h>
#include <stdlib.h>

#include "api/options.h"
#include "api/verify.h"
#include "ir/version.h"
#include "ise/run.h"
#include "support/sized.h"

struct caif_ise {
    struct ise_request request;
    struct ise_results results;
    struct diagnostic error;
};

caif_status caif_ise_create(const caif_options *options, caif_ise **ise)
{
    if (!ise) {
        return CAIF_ERROR_ARGUMENT;
    }
    *ise = NULL;
    if (!version_matches()) {
        return CAIF_ERROR_VERSION;
    }
    *ise = calloc(1, sizeof **ise);
    if (!*ise) {
        return CAIF_ERROR_MEMORY;
    }

    struct ise_request *request = &(*ise)->request;
    request->components = components_default();
    request->settings = settings_of(options);
    request->settings.oracle = NULL; /* It would not know the copy's values. */
    return CAIF_OK;
}

void caif_ise_destroy(caif_ise *ise)
{
    if (ise) {
        results_clear(&ise->results);
        free(ise);
    }
}

const char *caif_ise_error(const caif_ise *ise)
{
    return ise ? ise->error.message : "";
}

const char *caif_ise_default_components(void)
{
    return default_components_text;
}

caif_status caif_ise_set_components(caif_ise *ise, const char *name, const char *text,
                                    size_t text_bytes)
{
    if (!ise) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!name || !text) {
        return FAIL(&ise->error, CAIF_ERROR_ARGUMENT, "the table's name or text is NULL");
    }

    struct component_table table = components_default();
    if (!components_parse(&table, name, text, text_bytes, &ise->error)) {
        return CAIF_ERROR_INVALID_COMPONENTS;
    }
    ise->request.components = table;
    return CAIF_OK;
}

static caif_status verify_rewritten(LLVMModuleRef module, struct diagnostic *error)
{
    struct diagnostic fault;
    if (verify_module(module, &fault) == CAIF_OK) {
        return CAIF_OK;
    }
    return FAIL(error, CAIF_ERROR_REFUSED, "internal error: the rewritten module is invalid: %s",
                fault.message);
}

static caif_status discover_in_copy(caif_ise *ise, LLVMModuleRef module, LLVMModuleRef *rewritten)
{
    LLVMModuleRef copy = LLVMCloneModule(module);
    caif_status status =
        ise_run(&ise->request, copy, rewritten != NULL, &ise->results, &ise->error);
    if (status == CAIF_OK && rewritten) {
        status = verify_rewritten(copy, &ise->error);
    }

    if (status != CAIF_OK) {
        results_clear(&ise->results);
    }
    if (status == CAIF_OK && rewritten) {
        *rewritten = copy;
    } else {
        LLVMDisposeModule(copy);
    }
    return status;
}

caif_status caif_ise_discover(caif_ise *ise, LLVMModuleRef module, LLVMModuleRef *rewritten)
{
    if (rewritten) {
        *rewritten = NULL;
    }
    if (!ise) {
        return CAIF_ERROR_ARGUMENT;
    }
    results_clear(&ise->results);
    if (!module) {
        return FAIL(&ise->error, CAIF_ERROR_ARGUMENT, "the module is NULL");
    }

    caif_status status = verify_module(module, &ise->error);
    return status == CAIF_OK ? discover_in_copy(ise, module, rewritten) : status;
}

caif_status caif_ise_get_summary(const caif_ise *ise, caif_ise_summary *summary)
{
    if (!ise || !sized_is_usable(summary)) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!ise->results.report) {
        return CAIF_ERROR_STATE;
    }
    sized_write(summary, &ise->results.summary, sizeof *summary);
    return CAIF_OK;
}

caif_status caif_ise_get_instruction(const caif_ise *ise, size_t index,
                                     caif_ise_instruction *instruction)
{
    if (!ise || index >= ise->results.summary.instruction_count || !sized_is_usable(instruction)) {
        return CAIF_ERROR_ARGUMENT;
    }
    sized_write(instruction, &ise->results.instructions[index], sizeof *instruction);
    return CAIF_OK;
}

const char *caif_ise_report(const caif_ise *ise)
{
    return ise && ise->results.report ? ise->results.report : "";
}
