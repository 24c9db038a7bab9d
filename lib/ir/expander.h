/*
 * Builds the starts and strides of ir/evolution.h as instructions, before their nest.
 *
 * The arithmetic wraps and its inputs are frozen, so a result is never poison, even if it belongs
 * to an access that never runs. If the nest is exhausted afterwards, the results must not be used.
 */
#ifndef IR_EXPANDER_H
#define IR_EXPANDER_H

#include "ir/evolution.h"

/* Set the first two and zero the rest. What it builds is reused, so must dominate the builder. */
struct expander {
    struct nest *nest;
    LLVMBuilderRef builder;
    struct map variables; /* Number -> i64. */
    struct map values;    /* Fixed value inside the nest -> its copy. */
};

/* A fixed value (nest_is_fixed), copied out of the nest if it is inside. It is not frozen. */
LLVMValueRef expander_build_value(struct expander *expander, LLVMValueRef value);

/* A start or a stride, as an i64. */
LLVMValueRef expander_build(struct expander *expander, const struct polynomial *polynomial);

/* An evolution's start as an i64, with the address of its base added if it has one. */
LLVMValueRef expander_build_start(struct expander *expander, const struct evolution *evolution);

LLVMValueRef expander_constant(const struct expander *expander, uint64_t constant);

/* Builds an add, sub, mul, and or or of two integers, unless a constant makes it needless. */
LLVMValueRef expander_combine(const struct expander *expander, LLVMOpcode opcode, LLVMValueRef left,
                              LLVMValueRef right);

#endif
