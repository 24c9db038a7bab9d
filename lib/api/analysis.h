/* The checks that the calls which take a module have in common. */
#ifndef API_ANALYSIS_H
#define API_ANALYSIS_H

#include "ir/module.h"
#include "ir/version.h"

/* Whether there is a module, and the loaded LLVM may be asked about it. */
static inline caif_status analysis_check_module(LLVMModuleRef module)
{
    if (!module) {
        return CAIF_ERROR_ARGUMENT;
    }
    return version_matches() ? CAIF_OK : CAIF_ERROR_VERSION;
}

/* Whether a handle may be created on `module`, to be stored at `result`. */
static inline caif_status analysis_check_creation(LLVMModuleRef module, const void *result)
{
    return result ? analysis_check_module(module) : CAIF_ERROR_ARGUMENT;
}

/* Whether `value` is an instruction or a parameter of one of the module's functions. */
static inline bool analysis_owns(const struct ir_module *ir, LLVMValueRef value)
{
    LLVMValueRef function = ir_function_of(value);
    return function && LLVMGetGlobalParent(function) == ir->module;
}

#endif
