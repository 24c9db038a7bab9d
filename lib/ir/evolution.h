/*
 * How addresses and integers move while a nest of loops runs: a start, plus for each loop a stride
 * times the number of its iteration, modulo 2^64. Starts and strides are polynomials in values that
 * are fixed while the nest runs, so they can be built before it (ir/expander.h).
 *
 * As in ir/address.h, an evolution is true wherever its value is not poison.
 */
#ifndef IR_EVOLUTION_H
#define IR_EVOLUTION_H

#include "ir/integer.h"
#include "ir/loops.h"

enum {
    NEST_DEEPEST = 8
};

/* One run of the loop `root`, with all the loops inside it. Changing the loop outdates it. */
struct nest {
    const struct loops *loops;
    const struct loop *root;
    struct addresses addresses;
    struct map motions; /* Variable -> struct evolution; one without a loop if it is not affine. */

    /* What the user takes on trust, and will have checked at run time. */
    struct map steady_loads;          /* They always yield what they would before the nest. */
    VECTOR(LLVMValueRef) steady_phis; /* In that map too: they start with such a load's value. */
    bool hopes_for_no_wrap;           /* Narrow indices that may wrap are taken not to. */
    VECTOR(struct narrow_index *) narrow_indices;
};

struct evolution {
    LLVMValueRef base;       /* The pointer that `start` is added to; NULL for an integer. */
    struct polynomial start; /* In bytes for a pointer, like the strides. */
    const struct loop *loop; /* The innermost around the place where the value is used. */
    unsigned depth;          /* How many loops lie between `root` and `loop`, both included. */
    bool needs_no_wrap;      /* It rests on some of the nest's `narrow_indices`. */
    struct polynomial strides[NEST_DEEPEST]; /* The root's is first. Those past `depth` are zero. */
};

/* An index that was taken not to wrap. That is so if `evolution` stays within the narrow type. */
struct narrow_index {
    struct evolution evolution;
    unsigned bits;
    bool is_signed;
};

/* Allocates nothing. */
struct nest nest_open(const struct ir_module *ir, const struct loops *loops,
                      const struct loop *root);

void nest_close(struct nest *nest);

/* Whether an allocation has failed. Answers are then weaker, but still true. */
static inline bool nest_exhausted(const struct nest *nest)
{
    return addresses_exhausted(&nest->addresses);
}

/* Whether a value is the same throughout, and can be computed before the nest. */
bool nest_is_fixed(const struct nest *nest, LLVMValueRef value);

/*
 * Describes a pointer as a block of the nest sees it. False unless it is affine, in address space
 * 0 and 64 bits wide.
 */
bool evolution_of_pointer(struct nest *nest, LLVMValueRef pointer, LLVMBasicBlockRef block,
                          struct evolution *evolution);

/* The same for an address over the nest's symbols. */
bool evolution_of_address(struct nest *nest, const struct address *address, LLVMBasicBlockRef block,
                          struct evolution *evolution);

/* The same for a scalar integer. */
bool evolution_of_integer(struct nest *nest, LLVMValueRef value, enum reading reading,
                          LLVMBasicBlockRef block, struct evolution *evolution);

/* The same for any polynomial over the nest's symbols. */
bool evolution_of_polynomial(struct nest *nest, const struct polynomial *polynomial,
                             LLVMBasicBlockRef block, struct evolution *evolution);

/* The loop that `strides[level]` belongs to. */
const struct loop *evolution_loop(const struct evolution *evolution, unsigned level);

/* Whether the stride at a level is a constant, and which. */
bool evolution_constant_stride(const struct evolution *evolution, unsigned level, int64_t *stride);

/* Whether two move alike in the same loops. */
bool evolution_same_strides(const struct evolution *first, const struct evolution *second);

/* Whether all its strides are zero. */
bool evolution_is_fixed(const struct evolution *evolution);

#endif
