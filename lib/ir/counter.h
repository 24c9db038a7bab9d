/*
 * The counter that decides when a loop ends: a phi that moves by a constant step, and that the
 * latch compares with a bound from outside the loop.
 */
#ifndef IR_COUNTER_H
#define IR_COUNTER_H

#include "ir/loops.h"
#include "ir/module.h"

struct counter {
    LLVMValueRef phi;
    LLVMValueRef start; /* NULL if it depends on the way into the loop. */
    int64_t step;       /* In bytes, for a pointer. */
    int64_t lead;       /* From the phi to the tested value. Under `!=` it is zero or the step. */
    LLVMValueRef bound;
    LLVMIntPredicate continues; /* The loop goes on while `counter continues bound`. */
    bool may_wrap;              /* It may go round its type before it equals the bound. */
};

struct comparison {
    LLVMValueRef left;
    LLVMIntPredicate predicate;
    LLVMValueRef right;
};

/* What holds on an edge that an `icmp` decides, with that one's operand `side` on the left. */
bool comparison_read(LLVMBasicBlockRef from, LLVMBasicBlockRef to, unsigned side,
                     struct comparison *comparison);

/*
 * The step of a header phi whose next value is an `add` or `getelementptr` of itself (operand 0)
 * and a constant (operand 1). Zero for any other phi, or if twice the constant might not fit.
 */
int64_t counter_step(const struct ir_module *ir, const struct loop *loop, LLVMValueRef phi);

/* False unless the latch leaves the loop on a counter that cannot wrap past its bound. */
bool counter_find(const struct ir_module *ir, const struct loop *loop, struct counter *counter);

/* The same, but the bound may be computed in the loop. The caller must show that it stays put. */
bool counter_match(const struct ir_module *ir, const struct loop *loop, struct counter *counter);

/* Whether the program is undefined unless the latch, sooner or later, leaves the loop. */
bool counter_must_end_loop(const struct ir_module *ir, const struct loop *loop);

/* Whether an even step may take the counter past its bound, and round its type, for ever. */
bool counter_may_miss(const struct counter *counter);

/* The integer type in which a counter or a bound is reckoned. */
LLVMTypeRef counter_arithmetic_type(const struct ir_module *ir, LLVMValueRef value);

/* Whether the test is `<` or `>`. */
bool counter_is_strict(const struct counter *counter);

/*
 * The following count what the latch allows, so they are exact unless the loop has another way out.
 * For a loop that never ends they may say anything.
 */

/* How often the body runs, if that is a constant; otherwise zero. */
uint64_t counter_constant_trips(const struct ir_module *ir, const struct counter *counter);

/* A bound on how often the body runs, from types and masks, for cost models; or UINT64_MAX. */
uint64_t counter_most_trips(const struct ir_module *ir, const struct counter *counter);

/* A loop's constant trip count; failing that `guess`, cut down to what a counter allows. */
double counter_refine_trips(const struct ir_module *ir, const struct loop *loop, double guess);

/*
 * Builds the number of back edges taken from `start`: an unsigned integer as wide as the bound, and
 * never poison. The body runs once more, which may not fit. Nothing divides by a variable.
 */
LLVMValueRef counter_build_back_edges(const struct ir_module *ir, LLVMBuilderRef builder,
                                      const struct counter *counter, LLVMValueRef start);

#endif
