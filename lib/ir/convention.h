/* Whether calls use registers as the RISC-V psABI says, and no others. */
#ifndef IR_CONVENTION_H
#define IR_CONVENTION_H

#include "ir/module.h"

/* At least as many registers as a value of this type takes. */
uint64_t convention_registers(const struct ir_module *ir, LLVMTypeRef type);

/* Covers how the function is entered and left, but not the calls in its body. */
bool convention_of_function_is_standard(const struct ir_module *ir, LLVMValueRef function);

/* For a call of a function, as opposed to an intrinsic or inline assembly. */
bool convention_of_call_is_standard(const struct ir_module *ir, LLVMValueRef call);

#endif
