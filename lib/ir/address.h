/*
 * A pointer as a base plus a polynomial offset, modulo the pointer's width.
 *
 * Two addresses compare truly where both pointers are available and neither is poison, which an
 * access through each guarantees. Nothing is said about different iterations of a loop.
 *
 * Results are cached by value. Moving or adding instructions keeps them true; after deleting or
 * replacing one, call addresses_forget. When memory runs out, answers get weaker but stay true.
 */
#ifndef IR_ADDRESS_H
#define IR_ADDRESS_H

#include "ir/loops.h"
#include "ir/module.h"
#include "ir/polynomial.h"
#include "ir/symbols.h"
#include "support/map.h"

enum {
    ADDRESS_DEEPEST = 48 /* Operands further down than this are opaque, unless already cached. */
};

struct address {
    LLVMValueRef base; /* The pointer that the arithmetic starts from, and takes provenance from. */
    unsigned width_bits;
    struct polynomial offset;
};

/* Set `ir` and zero the rest. */
struct addresses {
    const struct ir_module *ir;
    const struct loop *scope; /* If set, the counters of loops outside it are opaque. */
    struct symbols symbols;   /* Its arena also holds the caches. */
    struct map pointers;      /* Value -> struct address. */
    struct map integers;      /* Value and reading -> struct polynomial. */
    unsigned depth;
};

/* Frees all memory, and leaves the structure ready for use. Earlier addresses mean nothing. */
void addresses_forget(struct addresses *addresses);

/* Whether an allocation has failed since the last addresses_forget. */
static inline bool addresses_exhausted(const struct addresses *addresses)
{
    return addresses->symbols.arena.exhausted;
}

/* Without its cache the descent could take exponential time, so exhaustion ends it too. */
static inline bool addresses_may_descend(const struct addresses *addresses)
{
    return addresses->depth <= ADDRESS_DEEPEST && !addresses_exhausted(addresses);
}

static inline bool addresses_may_unfold(const struct addresses *addresses, LLVMValueRef phi)
{
    return !addresses->scope || loop_defines(addresses->scope, phi);
}

/* Any pointer has an address: at worst, it is its own base. */
struct address address_of(struct addresses *addresses, LLVMValueRef pointer);

/* Whether `to` minus `from` is a constant, and which. */
bool address_distance(const struct address *from, const struct address *to,
                      int64_t *distance_bytes);

/* The same for two pointers. */
static inline bool addresses_distance(struct addresses *addresses, LLVMValueRef from,
                                      LLVMValueRef to, int64_t *distance_bytes)
{
    struct address first = address_of(addresses, from);
    struct address second = address_of(addresses, to);
    return address_distance(&first, &second, distance_bytes);
}

#endif
