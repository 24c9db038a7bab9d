/* What the linker and the loader may still do to a global. */
#ifndef IR_LINKAGE_H
#define IR_LINKAGE_H

#include "ir/module.h"

/* Whether no other module can name it. */
bool linkage_is_local(LLVMValueRef global);

/* Whether the definition that the module shows is the one that the program will have. */
bool linkage_is_final(const struct ir_module *ir, LLVMValueRef global);

#endif
