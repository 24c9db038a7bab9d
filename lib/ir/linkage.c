#include "ir/linkage.h"

#include <string.h>

static bool has_flag(const struct ir_module *ir, const char *name)
{
    return LLVMGetModuleFlag(ir->module, name, strlen(name)) != NULL;
}

/*
 * LLVM takes a replacement for an equal unless it is told otherwise. But a call in a shared library
 * that was not inlined still goes wherever the loader binds it, and programs override hooks so.
 */
static bool allows_interposition(const struct ir_module *ir)
{
    return has_flag(ir, "SemanticInterposition") ||
           (has_flag(ir, "PIC Level") && !has_flag(ir, "PIE Level"));
}

bool linkage_is_local(LLVMValueRef global)
{
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

bool linkage_is_final(const struct ir_module *ir, LLVMValueRef global)
{
    if (LLVMIsDeclaration(global) || LLVMGetLinkage(global) != LLVMExternalLinkage) {
        return linkage_is_local(global);
    }
    return LLVMGetVisibility(global) != LLVMDefaultVisibility || !allows_interposition(ir);
}
