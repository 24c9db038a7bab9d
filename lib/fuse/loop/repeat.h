/*
 * The rewriting half of unrolling: makes a loop run several iterations in each round. By eight:
 *
 *     if (trips >= 8) do { 8 iterations } while (a whole round is left);
 *     if (trips % 8) {
 *         if (4 are left) { 4 iterations }      or, to save code,
 *         if (2 are left) { 2 iterations }      do { 1 iteration } while (the loop's own test);
 *         if (1 is left)  { 1 iteration }
 *     }
 *
 * The remainder comes last, so that pairs are as aligned as their arrays. A constant trip count
 * decides every `if` here. Each iteration starts in the block where the one before it ends.
 */
#ifndef FUSE_LOOP_REPEAT_H
#define FUSE_LOOP_REPEAT_H

#include "ir/counter.h"

struct repetition {
    unsigned factor;      /* At least two. */
    bool loops_over_rest; /* The remainder is a loop, unless the trip count is a constant. */
};

/* A loop that leaves only by its counter, may be copied, and is isolated (ir/isolate.h). */
struct isolated_loop {
    const struct loop *loop;
    LLVMBasicBlockRef preheader;
    LLVMBasicBlockRef exit;
    struct counter counter;
    LLVMValueRef pacer; /* A pointer phi that may end the loop in the counter's place, or NULL. */
};

/* How many copies of the body a repetition adds, when `trips` is the constant count or zero. */
uint64_t repeat_added_copies(struct repetition repetition, uint64_t trips);

/*
 * Rewrites the loop and marks it as unrolled. New code lies between its latch and its exit, and
 * some of it is dead. False, with valid IR, when memory runs out.
 */
bool repeat_loop(const struct ir_module *ir, struct arena *arena, LLVMBuilderRef builder,
                 const struct isolated_loop *isolated, struct repetition repetition);

#endif
