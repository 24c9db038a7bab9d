/* Hands each function's facts to the scheduler, under the label that the back end will give it. */
#include "caif/facts.h"

#include <stdio.h>
#include <stdlib.h>

#include "ir/facts.h"
#include "ir/version.h"
#include "ir/walk.h"

/* Before a name, it means that the rest is the label as it stands. */
#define VERBATIM_MARK '\1'

/* NULL when memory runs out. */
static char *label_of(LLVMValueRef function, const char *name)
{
    bool is_verbatim = name[0] == VERBATIM_MARK;
    bool is_local = !is_verbatim && LLVMGetLinkage(function) == LLVMPrivateLinkage;

    char *label;
    return asprintf(&label, "%s%s", is_local ? ".L" : "", name + is_verbatim) < 0 ? NULL : label;
}

static caif_status vouch(caif_assembly *assembly, const struct ir_module *ir, LLVMValueRef function,
                         unsigned wanted)
{
    size_t length;
    const char *name = LLVMGetValueName2(function, &length);
    unsigned facts = length > 0 ? facts_of(ir, function) & wanted : 0;
    if (facts == 0) {
        return CAIF_OK;
    }

    char *label = label_of(function, name);
    caif_status status = label ? caif_assembly_vouch(assembly, label, facts) : CAIF_ERROR_MEMORY;
    free(label);
    return status;
}

caif_status caif_assembly_vouch_module(caif_assembly *assembly, LLVMModuleRef module,
                                       unsigned wanted)
{
    if (!assembly || !module) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!version_matches()) {
        return CAIF_ERROR_VERSION;
    }

    caif_status status = CAIF_OK;
    struct ir_module ir = ir_module_describe(module);
    FOR_EACH_FUNCTION (function, module) {
        status = status == CAIF_OK ? vouch(assembly, &ir, function, wanted) : status;
    }
    return status;
}
