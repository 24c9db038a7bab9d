/* A piece of memory, as every analysis is asked about it. */
#ifndef ALIAS_LOCATION_H
#define ALIAS_LOCATION_H

#include "ir/access.h"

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

#endif
