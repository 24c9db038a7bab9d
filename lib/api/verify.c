#include "api/verify.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <string.h>

caif_status verify_module(LLVMModuleRef module, struct diagnostic *error)
{
    char *message = NULL;
    bool is_broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
    if (is_broken) {
        size_t length = min_u64(strlen(message), sizeof error->message);
        length -= length > 0 && message[length - 1] == '\n';
        diagnostic_set(error, "%.*s", (int)length, message);
    }
    LLVMDisposeMessage(message);
    return is_broken ? CAIF_ERROR_INVALID_IR : CAIF_OK;
}

caif_status verify_function(LLVMValueRef function, struct diagnostic *error)
{
    if (LLVMIsDeclaration(function) || !LLVMVerifyFunction(function, LLVMReturnStatusAction)) {
        return CAIF_OK;
    }
    /* Only the module's verifier hands back its message. */
    (void)verify_module(LLVMGetGlobalParent(function), error);
    return CAIF_ERROR_INVALID_IR;
}
