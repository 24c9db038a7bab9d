/*
 * What an instruction may do besides yielding a value, as its opcode and attributes tell.
 * Whatever is not recognized is taken to do everything. A "call" is a call, invoke or callbr.
 */
#ifndef IR_EFFECTS_H
#define IR_EFFECTS_H

#include "ir/module.h"
#include "ir/version.h"

bool effects_is_call(LLVMValueRef value);

/* An attribute of a parameter, or of a call's result. NULL if it is absent, or for other values. */
LLVMAttributeRef value_attribute(const struct ir_module *ir, LLVMValueRef value,
                                 enum attribute attribute);

/* An attribute of a call, or of the function that it names. NULL if neither has it. */
LLVMAttributeRef call_attribute(const struct ir_module *ir, LLVMValueRef call,
                                enum attribute attribute);

/* Whether a function's parameter has an attribute. */
bool parameter_has(const struct ir_module *ir, LLVMValueRef parameter, enum attribute attribute);

/* Whether a call, or the function that it names, has an attribute. */
bool call_has(const struct ir_module *ir, LLVMValueRef call, enum attribute attribute);

/* The same for its result. */
bool call_result_has(const struct ir_module *ir, LLVMValueRef call, enum attribute attribute);

/* The same for one of its arguments. */
bool call_argument_has(const struct ir_module *ir, LLVMValueRef call, unsigned argument,
                       enum attribute attribute);

/* Whether anything about a pointer argument may outlive the call, in its result or elsewhere. */
bool call_may_capture(const struct ir_module *ir, LLVMValueRef call, unsigned argument);

struct memory_effects call_memory_effects(const struct ir_module *ir, LLVMValueRef call);

/* What a call may do through one of its arguments. */
caif_mod_ref call_argument_effect(const struct ir_module *ir, LLVMValueRef call, unsigned argument);

/* How far a call reaches from each of its pointer arguments, or CAIF_SIZE_UNKNOWN. */
uint64_t call_argument_bytes(const struct ir_module *ir, LLVMValueRef call);

/* A volatile memcpy, memmove or memset. */
bool call_is_volatile(const struct ir_module *ir, LLVMValueRef call);

/* Whether a call may exit, unwind, jump away or run for ever. */
bool call_may_not_return(const struct ir_module *ir, LLVMValueRef call);

/* Whether a call may acquire or release, and so order accesses to memory that it never touches. */
bool call_may_synchronize(const struct ir_module *ir, LLVMValueRef call);

/* Whether a call's own code may free memory. If it synchronizes, another thread may do so. */
bool call_may_free(const struct ir_module *ir, LLVMValueRef call);

/* Whether a call's place in the program matters in ways that its memory effects do not express. */
bool call_is_barrier(const struct ir_module *ir, LLVMValueRef call);

/*
 * Whether an instruction only computes a value from its operands, wherever it stands. It may still
 * be undefined for some operands, as division is.
 */
bool effects_is_computation(const struct ir_module *ir, LLVMValueRef instruction);

/* Whether an instruction is a computation, an alloca, a phi, or a plain branch or return. */
bool effects_is_inert(const struct ir_module *ir, LLVMValueRef instruction);

#endif
