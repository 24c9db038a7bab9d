/*
 * The innermost natural loops of a function, and the hints in their metadata.
 *
 * Innermost loops share no block, so rewriting one leaves the description of the others true.
 */
#ifndef IR_LOOPS_H
#define IR_LOOPS_H

#include <llvm-c/Types.h>

#include "support/map.h"
#include "support/vector.h"

struct loop {
    LLVMBasicBlockRef header;
    LLVMBasicBlockRef latch;          /* Where the back edge starts; NULL if there are several. */
    VECTOR(LLVMBasicBlockRef) blocks; /* The header is first. */
    struct map members;               /* Each of the blocks -> itself. */
    bool has_inner_cycle;             /* An irreducible one, since the loop is innermost. */
};

struct loops {
    VECTOR(struct loop) innermost; /* In the reverse postorder of their headers. */
};

/* Fills `loops`, which lives in `arena`. False when memory runs out. */
bool loops_find(struct loops *loops, struct arena *arena, LLVMValueRef function);

bool loop_contains(const struct loop *loop, LLVMBasicBlockRef block);

/* Whether a value is computed inside the loop. */
bool loop_defines(const struct loop *loop, LLVMValueRef value);

/* What a phi of the header takes along the back edge. This and the following need a latch. */
LLVMValueRef loop_next_value(const struct loop *loop, LLVMValueRef phi);

/* Whether the name of some `llvm.loop` hint starts with `prefix`. */
bool loop_has_hint(const struct loop *loop, const char *prefix);

/* Adds a hint without a value. False, with nothing changed, when memory runs out. */
bool loop_add_hint(const struct loop *loop, struct arena *arena, const char *name);

#endif
