/* What the three analysis handles (alias, pairs, hoist) have in common. */
#ifndef API_ANALYSIS_H
#define API_ANALYSIS_H

#include "ir/module.h"
#include "ir/version.h"

/* Whether a handle may be created on `module`, to be stored at `result`. */
static inline caif_status analysis_check_creation(LLVMModuleRef module, const void *result)
{
    if (!module || !result) {
        return CAIF_ERROR_ARGUMENT;
    }
    return version_matches() ? CAIF_OK : CAIF_ERROR_VERSION;
}

/* Whether `value` is an instruction or a parameter of one of the module's functions. */
static inline bool analysis_owns(const struct ir_module *ir, LLVMValueRef value)
{
    LLVMValueRef function = ir_function_of(value);
    return function && LLVMGetGlobalParent(function) == ir->module;
}

#endif
