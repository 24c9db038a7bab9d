/* The public face of hoisting. It owns its alias analysis, and pins every pair that it makes. */
#include "fuse/hoist.h"

#include <caif/hoist.h>
#include <stdlib.h>

#include "api/analysis.h"
#include "api/options.h"
#include "support/diagnostic.h"
#include "support/sized.h"

struct caif_hoist {
    struct settings settings;
    struct module_analysis module;
    struct alias_analysis alias;
    struct hoister hoister;
    struct move move; /* The one last checked. */
    struct diagnostic error;
};

caif_status caif_hoist_create(LLVMModuleRef module, const caif_options *options, caif_hoist **hoist)
{
    if (hoist) {
        *hoist = NULL;
    }
    caif_status status = analysis_check_creation(module, hoist);
    if (status != CAIF_OK) {
        return status;
    }

    *hoist = calloc(1, sizeof **hoist);
    if (!*hoist) {
        return CAIF_ERROR_MEMORY;
    }
    (*hoist)->settings = settings_of(options);
    (*hoist)->module = module_analysis_of_all(module, &(*hoist)->settings);
    alias_initialize(&(*hoist)->alias, &(*hoist)->module);
    (*hoist)->hoister.alias = &(*hoist)->alias;
    return CAIF_OK;
}

void caif_hoist_destroy(caif_hoist *hoist)
{
    caif_hoist_invalidate(hoist);
    free(hoist);
}

const char *caif_hoist_error(const caif_hoist *hoist)
{
    return hoist ? hoist->error.message : "";
}

void caif_hoist_invalidate(caif_hoist *hoist)
{
    if (hoist) {
        alias_forget(&hoist->alias);
        module_forget(&hoist->module);
        hoist_forget(&hoist->hoister);
    }
}

static bool is_own_instruction(const caif_hoist *hoist, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && analysis_owns(&hoist->alias.ir, value);
}

static caif_status check(caif_hoist *hoist, struct hoist_request request, caif_verdict *verdict)
{
    if (!hoist) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!is_own_instruction(hoist, request.head) || !is_own_instruction(hoist, request.tail)) {
        return FAIL(&hoist->error, CAIF_ERROR_ARGUMENT,
                    "head and tail must be instructions of the module");
    }
    if (!sized_is_usable(verdict)) {
        return FAIL(&hoist->error, CAIF_ERROR_ARGUMENT,
                    "the verdict is missing, or its size is not set");
    }

    struct verdict found = hoist_check(&hoist->hoister, request, &hoist->move);
    if (alias_exhausted(&hoist->alias)) {
        alias_forget(&hoist->alias);
        module_forget(&hoist->module);
        return FAIL(&hoist->error, CAIF_ERROR_MEMORY, "out of memory");
    }
    caif_verdict filled = {.reason = found.reason, .blocker = found.blocker};
    sized_write(verdict, &filled, sizeof filled);
    return CAIF_OK;
}

static caif_status apply(caif_hoist *hoist, struct hoist_request request, caif_verdict *verdict)
{
    caif_status status = check(hoist, request, verdict);
    if (status != CAIF_OK || verdict->reason != CAIF_REASON_NONE) {
        return status;
    }

    /* Pinning can fail and moving cannot, so this order leaves nothing to undo. */
    if (!hoist_pin(&hoist->hoister, request.head, request.tail)) {
        return FAIL(&hoist->error, CAIF_ERROR_MEMORY, "out of memory");
    }
    hoist_apply(&hoist->hoister, &hoist->move);
    return CAIF_OK;
}

caif_status caif_hoist_check(caif_hoist *hoist, LLVMValueRef head, LLVMValueRef tail,
                             caif_verdict *verdict)
{
    return check(hoist, (struct hoist_request){.head = head, .tail = tail}, verdict);
}

caif_status caif_hoist_apply(caif_hoist *hoist, LLVMValueRef head, LLVMValueRef tail,
                             caif_verdict *verdict)
{
    return apply(hoist, (struct hoist_request){.head = head, .tail = tail}, verdict);
}

caif_status caif_hoist_check_sinking(caif_hoist *hoist, LLVMValueRef head, LLVMValueRef tail,
                                     caif_verdict *verdict)
{
    return check(hoist, (struct hoist_request){.head = head, .tail = tail, .sinks = true}, verdict);
}

caif_status caif_hoist_apply_sinking(caif_hoist *hoist, LLVMValueRef head, LLVMValueRef tail,
                                     caif_verdict *verdict)
{
    return apply(hoist, (struct hoist_request){.head = head, .tail = tail, .sinks = true}, verdict);
}
