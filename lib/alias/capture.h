/*
 * Whether a local object's address may get anywhere that origins_of cannot trace it back from.
 *
 * The answer covers the whole function, so it does not depend on the order of instructions.
 */
#ifndef ALIAS_CAPTURE_H
#define ALIAS_CAPTURE_H

#include "alias/alias.h"

/* `object` is an instruction or a parameter. */
bool capture_may_occur(struct alias_analysis *alias, LLVMValueRef object);

/* Whether it may become a number, be stored or be kept by a callee. `object` may be a global. */
bool capture_may_copy_address(struct alias_analysis *alias, LLVMValueRef object);

#endif
