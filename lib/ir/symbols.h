/*
 * The variables of address polynomials, and the arithmetic that needs to invent them.
 *
 * A variable stands for a 64-bit quantity that is not analysed further. Equal definitions get the
 * same variable, so two computations of one thing cancel. Variables are numbered in order of first
 * use, never by address. Every operation succeeds: if the arena is exhausted, a definition gets a
 * variable that equals no other.
 */
#ifndef IR_SYMBOLS_H
#define IR_SYMBOLS_H

#include <llvm-c/Types.h>

#include "ir/polynomial.h"
#include "support/map.h"

enum symbol_kind {
    SYMBOL_VALUE,         /* The integer or pointer `anchor`. */
    SYMBOL_SIGN_EXTENDED, /* The low `bits` bits of `operand`, extended. */
    SYMBOL_ZERO_EXTENDED,
    SYMBOL_ACCUMULATED,  /* `operand`, summed over the finished iterations of the loop `anchor`. */
    SYMBOL_ABBREVIATION, /* `operand` itself, which had grown too large to compute with. */
};

struct symbol {
    enum symbol_kind kind;
    const void *anchor;
    unsigned bits;
    struct polynomial operand;

    unsigned zero_bits; /* At the low end. */
    uint32_t number;
};

/* A zeroed table is empty. */
struct symbols {
    struct arena arena;
    struct map by_definition;
    struct map by_number;
    uint32_t count;
};

/* NULL for a variable that was invented after the arena was exhausted. */
const struct symbol *symbols_definition(const struct symbols *symbols, uint32_t variable);

/* An integer value whose `zero_bits` low bits are zero. Bits above its width are unspecified. */
struct polynomial symbols_value(struct symbols *symbols, LLVMValueRef value, unsigned zero_bits);

/* The low `bits` bits of a polynomial, extended to 64. */
struct polynomial symbols_extend(struct symbols *symbols, struct polynomial narrow, unsigned bits,
                                 bool is_signed);

/* The sum of `step` over the iterations that the loop at `header` has finished. */
struct polynomial symbols_accumulate(struct symbols *symbols, LLVMBasicBlockRef header,
                                     const struct polynomial *step);

/* sum += scale * addend. */
void symbols_add(struct symbols *symbols, struct polynomial *sum, struct polynomial addend,
                 uint64_t scale);

/* product *= factor. */
void symbols_multiply(struct symbols *symbols, struct polynomial *product,
                      struct polynomial factor);

/* How many low bits are zero in every term, and so are decided by the constant alone. Up to 64. */
unsigned symbols_known_bits(const struct symbols *symbols, const struct polynomial *polynomial);

#endif
