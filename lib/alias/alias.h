/*
 * Alias and mod/ref queries within one function and one loop iteration.
 *
 * What is cached does not depend on the order of instructions, so it survives hoisting. After
 * deleting or replacing an instruction, or giving a pointer a new kind of use, call alias_forget.
 * When memory runs out, answers get weaker but stay true.
 */
#ifndef ALIAS_ALIAS_H
#define ALIAS_ALIAS_H

#include "caif/alias.h"
#include "ir/access.h"
#include "ir/address.h"

/* Holds pointers into itself: initialize it in place, and do not copy it. */
struct alias_analysis {
    struct ir_module ir;
    struct addresses addresses;
    struct arena arena;
    struct map origins;  /* Base pointer -> struct origins. */
    struct map captures; /* Local object -> bool. */
};

struct location {
    LLVMValueRef pointer;
    uint64_t size_bytes;      /* Or CAIF_SIZE_UNKNOWN. */
    LLVMValueRef instruction; /* Whose metadata describes the memory; or NULL. */
    bool may_change_type;     /* So `!tbaa` proves nothing about it. */
};

static inline struct location location_of(const struct access *access)
{
    return (struct location){access->pointer, access->size_bytes, access->instruction, false};
}

/* Allocates nothing. */
void alias_initialize(struct alias_analysis *alias, LLVMModuleRef module);

/* Frees all memory, and leaves the analysis ready for use. */
void alias_forget(struct alias_analysis *alias);

/* Whether an allocation has failed since the last alias_forget. */
bool alias_exhausted(const struct alias_analysis *alias);

caif_alias_result alias_query(struct alias_analysis *alias, const struct location *first,
                              const struct location *second);

/* What any instruction may do to a location. */
caif_mod_ref alias_mod_ref(struct alias_analysis *alias, LLVMValueRef instruction,
                           const struct location *location);

/* Whether a pointer can only lead to stack slots whose addresses never leave the function. */
bool alias_is_private_stack(struct alias_analysis *alias, LLVMValueRef pointer);

#endif
