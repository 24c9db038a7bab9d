/*
 * What is known on reaching a point of a function, from the code that dominates it. A branch says
 * nothing at a point in its own block, but that its condition is not poison.
 */
#ifndef SPECULATE_SAFETY_KNOWLEDGE_H
#define SPECULATE_SAFETY_KNOWLEDGE_H

#include "speculate/safety/safety.h"

enum {
    KNOWLEDGE_MOST_COMPARISONS = 48,
    KNOWLEDGE_MOST_DEFINED = 128,
    KNOWLEDGE_MOST_WITNESSES = 48
};

struct comparison {
    LLVMValueRef left;
    LLVMIntPredicate predicate;
    LLVMValueRef right;
};

/* In each list the nearest comes first, and what does not fit is left out. */
struct knowledge {
    size_t comparison_count;
    struct comparison comparisons[KNOWLEDGE_MOST_COMPARISONS]; /* True, each both ways round. */
    size_t defined_count;
    LLVMValueRef defined[KNOWLEDGE_MOST_DEFINED]; /* Poison there would be undefined behaviour. */
    size_t witness_count;
    LLVMValueRef witnesses[KNOWLEDGE_MOST_WITNESSES]; /* Plain loads and stores that have run. */
};

/* A volatile access may be to a device, and an atomic one may hand its memory to another thread. */
static inline bool is_evidence(const struct access *access)
{
    return access_is_plain(access) && access->size_bytes != 0 &&
           access->size_bytes != CAIF_SIZE_UNKNOWN;
}

void knowledge_at_place(struct knowledge *knowledge, const struct speculation *speculation);

/* What is known while control passes from one block to another. It lists no witnesses. */
void knowledge_on_edge(struct knowledge *knowledge, const struct cfg_node *from,
                       LLVMBasicBlockRef to);

/* Whether a value is sure not to be poison, even once the chain has been stripped. */
bool knowledge_is_defined(const struct knowledge *knowledge, const struct speculation *speculation,
                          LLVMValueRef value);

/* A value that `left` is known to differ from, if there is a constant one. */
LLVMValueRef knowledge_excluded_constant(const struct knowledge *knowledge, LLVMValueRef left);

#endif
