/* Takes a condition apart into the tests that it is made of, and says which way each is "yes". */
#ifndef SPECULATE_HINTS_CONDITION_H
#define SPECULATE_HINTS_CONDITION_H

#include <llvm-c/Types.h>

#include "support/common.h"

enum {
    MOST_TESTS = 4,
};

/* A comparison, or any other value of type i1. */
struct test {
    LLVMValueRef value;
    bool is_negated; /* Its being true speaks for the condition's being false. */
};

struct condition {
    struct test tests[MOST_TESTS]; /* The first few, from the left. */
    size_t test_count;
    bool needs_all; /* To be true. Else one of several tests is enough. */
};

/* Looks through negation, && and ||, and the widening of a truth value to an integer. */
struct condition condition_split(LLVMValueRef value);

/* The value of a test that means "yes": true, non-zero, unequal or greater. */
bool condition_yes_value(LLVMValueRef test);

/* A word for what "yes" means in this test, such as "is:nonnull". */
const char *condition_shape(LLVMValueRef test);

#define SHAPE_NONZERO "is:nonzero"

#endif
