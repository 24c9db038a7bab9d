/* Type-based alias analysis, from struct-path `!tbaa` tags. Any other format proves nothing. */
#ifndef ALIAS_TBAA_H
#define ALIAS_TBAA_H

#include "ir/module.h"

/* Whether the tags of two instructions prove them independent. */
bool tbaa_is_disjoint(const struct ir_module *ir, LLVMValueRef first, LLVMValueRef second);

#endif
