/*
 * The values that an index can take at the place, found without believing any flag.
 *
 * A range means nothing of a value that is poison. So each answer comes with repairs, added to the
 * proof, after which the value cannot be.
 */
#ifndef SPECULATE_SAFETY_INDICES_H
#define SPECULATE_SAFETY_INDICES_H

#include "speculate/safety/argument.h"

/* The range of an operand, which is an integer of at most 64 bits. `user` is not a phi. */
struct range index_range(struct argument *argument, LLVMValueRef user, unsigned operand);

/* Asks that an instruction make no poison of its own. */
void index_strip(struct argument *argument, LLVMValueRef instruction);

/* Asks that an operand be frozen, unless there is no need. */
void index_freeze(struct argument *argument, LLVMValueRef user, unsigned operand);

/* Counts one more value looked at. False once there have been too many. */
bool index_take_step(struct argument *argument);

static inline bool index_is_measurable(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64;
}

#endif
