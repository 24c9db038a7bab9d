/* The allocators of C and C++, which are known by name, as they are to LLVM. */
#ifndef ALIAS_POINTS_LIBRARY_H
#define ALIAS_POINTS_LIBRARY_H

#include "ir/module.h"

enum library_role {
    LIBRARY_OTHER,
    LIBRARY_ALLOCATES,   /* Gives a new block, which holds no pointer. */
    LIBRARY_REALLOCATES, /* Gives its first argument, or a copy. */
    LIBRARY_FREES,       /* Ends the life of its first argument. */
};

/* Whether the module defines one of them. Then the heap may be any of the module's own memory. */
bool library_is_replaced(LLVMModuleRef module);

enum library_role library_role_of(const struct ir_module *ir, LLVMValueRef call);

#endif
