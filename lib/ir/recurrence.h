/*
 * Recognizes a phi that only ever has something added to it: an induction variable or a walking
 * pointer. Such a phi is its start plus the steps taken so far, whether or not they are invariant.
 *
 * No loop analysis is needed. An incoming value that is computed from the phi is dominated by it,
 * so its edge is the back edge, and the only other edge is the way in.
 */
#ifndef IR_RECURRENCE_H
#define IR_RECURRENCE_H

#include "ir/module.h"

enum {
    RECURRENCE_LONGEST = 32
};

/* An add, sub, disjoint or, or getelementptr on the way from the phi back to itself. */
struct increment {
    LLVMValueRef instruction;
    unsigned carried_operand; /* The one that comes from the phi; the others make the step. */
};

struct recurrence {
    LLVMBasicBlockRef header;
    LLVMValueRef start;
    size_t increment_count;
    struct increment increments[RECURRENCE_LONGEST];
};

/* False unless `value` is such a phi. */
bool recurrence_match(LLVMValueRef value, struct recurrence *recurrence);

#endif
