/* Scoped metadata: `!alias.scope` and `!noalias`, which inlining makes of `restrict`. */
#ifndef ALIAS_SCOPES_H
#define ALIAS_SCOPES_H

#include "ir/module.h"

/* Whether the scopes of two instructions prove them independent. */
bool scopes_are_disjoint(const struct ir_module *ir, LLVMValueRef first, LLVMValueRef second);

/* Whether `instruction` opens a scope that `access` names, whose promises hold only from there. */
bool scopes_opened_for(const struct ir_module *ir, LLVMValueRef instruction, LLVMValueRef access);

#endif
