/*
 * Integer values as polynomials: the offsets of ir/address.h, whose cache and premises they share.
 *
 * Only operations that pass poison on are looked through, so never `freeze` or `select`. Where the
 * result is not poison, every `nsw`, `nuw`, `nneg` and `disjoint` on the way has kept its promise.
 */
#ifndef IR_INTEGER_H
#define IR_INTEGER_H

#include "ir/address.h"

/* How the bits of a value are to be read. From 64 bits up the three agree. */
enum reading {
    READ_MODULAR,  /* The polynomial is right in the value's own width, and says nothing above. */
    READ_SIGNED,   /* The polynomial is the value, sign-extended. */
    READ_UNSIGNED, /* The polynomial is the value, zero-extended. */
};

/* `value` is a scalar integer. */
struct polynomial integer_read(struct addresses *addresses, LLVMValueRef value,
                               enum reading reading);

static inline unsigned integer_width(LLVMValueRef value)
{
    return LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

#endif
