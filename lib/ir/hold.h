/*
 * Holds a value in its block. The back end sinks an instruction to the successor that uses it,
 * which would undo a load's motion, so the value gets a use that costs no instruction:
 *
 *     call void asm sideeffect "# caif.hold", "r"(i64 %value)
 */
#ifndef IR_HOLD_H
#define IR_HOLD_H

#include "ir/module.h"

/* Uses an instruction's value, which must fit a RISC-V register, at the end of its block. */
void hold_build(const struct ir_module *ir, LLVMBuilderRef builder, LLVMValueRef instruction);

/* Whether a piece of inline assembly is a hold, and so has no real effect. */
bool hold_is_assembly(LLVMValueRef assembly);

#endif
