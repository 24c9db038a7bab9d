/* LLVM's verifier, with its message kept for the caller instead of printed. */
#ifndef API_VERIFY_H
#define API_VERIFY_H

#include <llvm-c/Types.h>

#include "caif/status.h"
#include "support/diagnostic.h"

/* CAIF_OK, or CAIF_ERROR_INVALID_IR with a message. */
caif_status verify_module(LLVMModuleRef module, struct diagnostic *error);

/* The same for one function, in time that does not depend on the rest of a valid module. */
caif_status verify_function(LLVMValueRef function, struct diagnostic *error);

#endif
