/*
 * The tree of a function's natural loops, and the hints in their metadata.
 *
 * It is a snapshot. Loops that do not contain each other share no block, so rewriting one leaves
 * the description of the others true, but not that of the loops around it, nor `cfg`.
 */
#ifndef IR_LOOPS_H
#define IR_LOOPS_H

#include <llvm-c/Types.h>

#include "ir/cfg.h"
#include "support/map.h"
#include "support/vector.h"

enum {
    LOOPS_DEEPEST = 256 /* A block is listed in every loop around it, which takes quadratic room. */
};

struct loop {
    LLVMBasicBlockRef header;
    LLVMBasicBlockRef latch;          /* Where the back edge starts; NULL if there are several. */
    VECTOR(LLVMBasicBlockRef) blocks; /* In reverse postorder, with those of inner loops. */
    struct map members;               /* Each of the blocks -> itself. */
    bool has_inner_cycle;             /* An irreducible one, at any depth. */

    struct loop *parent;            /* Or NULL. */
    VECTOR(struct loop *) children; /* In reverse postorder. */
    unsigned depth;                 /* One for an outermost loop. */
};

struct loops {
    struct cfg cfg;
    VECTOR(struct loop *) all;       /* In reverse postorder, so each before its children. */
    VECTOR(struct loop *) innermost; /* Those without children. */
    struct map by_block;
};

/*
 * Fills `loops`, which lives in `arena`. False when memory runs out. If some nest is deeper than
 * LOOPS_DEEPEST, it lists no loop at all, as if every cycle were irreducible.
 */
bool loops_find(struct loops *loops, struct arena *arena, LLVMValueRef function);

/* The innermost loop that holds a block; or NULL. */
struct loop *loops_around(const struct loops *loops, LLVMBasicBlockRef block);

bool loop_contains(const struct loop *loop, LLVMBasicBlockRef block);

/* Whether a value is computed inside the loop. */
bool loop_defines(const struct loop *loop, LLVMValueRef value);

/* The block outside the loop where the only edge into it starts; NULL if there are several. */
LLVMBasicBlockRef loop_entering_block(const struct loop *loop);

/* Whether there is such a block, and it ends in a `br` or a `switch`, so the edge can be split. */
bool loop_is_entered_by_branch(const struct loop *loop);

/* Whether any block but the latch has an edge that leaves the loop. */
bool loop_leaves_before_latch(const struct loop *loop);

/* What a phi of the header takes along the back edge. This and the following need a latch. */
LLVMValueRef loop_next_value(const struct loop *loop, LLVMValueRef phi);

/* What a phi of the header starts with; NULL if that depends on the way in. */
LLVMValueRef loop_first_value(const struct loop *loop, LLVMValueRef phi);

/* Whether the name of some `llvm.loop` hint starts with `prefix`. */
bool loop_has_hint(const struct loop *loop, const char *prefix);

/* Adds a hint without a value. False, with nothing changed, when memory runs out. */
bool loop_add_hint(const struct loop *loop, struct arena *arena, const char *name);

#endif
