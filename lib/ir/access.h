/* One description for every instruction that reads or writes through a single pointer. */
#ifndef IR_ACCESS_H
#define IR_ACCESS_H

#include "caif/alias.h"
#include "ir/module.h"

struct access {
    LLVMValueRef instruction;
    LLVMValueRef pointer;
    LLVMTypeRef type;
    uint64_t size_bytes; /* CAIF_SIZE_UNKNOWN for a scalable type. */
    caif_mod_ref effect; /* READ for a load, WRITE for a store, BOTH for atomicrmw and cmpxchg. */
    bool is_volatile;
    bool is_atomic;
};

/* False, with `access` untouched, unless the value is a load, store, atomicrmw or cmpxchg. */
bool access_describe(const struct ir_module *ir, LLVMValueRef value, struct access *access);

/* Which operand of an access is its pointer. */
static inline unsigned access_pointer_index(LLVMValueRef instruction)
{
    return LLVMIsAStoreInst(instruction) ? 1 : 0;
}

static inline bool access_is_plain(const struct access *access)
{
    return !access->is_volatile && !access->is_atomic;
}

#endif
