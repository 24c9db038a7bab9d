/* Asks libcaif about every two accesses of a block, and about every call. Changes nothing. */
#ifndef ALIAS_CHECK_SURVEY_H
#define ALIAS_CHECK_SURVEY_H

#include "claims.h"

#include <caif/alias.h>
#include <stdbool.h>

struct access {
    LLVMValueRef instruction;
    LLVMValueRef pointer;
    uint32_t size_bytes;
    uint32_t slot;
};

/* A checkpoint to be. */
struct site {
    LLVMValueRef instruction; /* Accesses are checked before it; a call is checked around it. */
    uint32_t block;
    bool is_call;
    size_t first_claim;
    size_t claim_count;
};

#define LIST(type)       \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* All three lists are in program order. Zero it, and set `alias`. */
struct survey {
    caif_alias *alias;
    LIST(struct access) accesses;
    LIST(struct claim) claims;
    LIST(struct site) sites;
};

/* Exits with a message if libcaif fails or memory runs out. */
void survey_module(struct survey *survey, LLVMModuleRef module);

void survey_destroy(struct survey *survey);

#endif
