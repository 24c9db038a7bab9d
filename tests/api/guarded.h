/* A size-first structure as the caller of another release has it, with a guard behind it. */
#ifndef API_GUARDED_H
#define API_GUARDED_H

#include <stdlib.h>
#include <string.h>

#include "harness/suite.h"

enum age {
    AGE_SAME,
    AGE_OLDER, /* It lacks the last word. */
    AGE_NEWER, /* It has one word more. */
};

enum {
    GUARD = 0xa5
};

static size_t size_at(size_t present_bytes, enum age age)
{
    return present_bytes + (age == AGE_NEWER ? 8 : 0) - (age == AGE_OLDER ? 8 : 0);
}

static void *guarded_new(size_t present_bytes, enum age age)
{
    size_t *structure = malloc(present_bytes + 8);
    ck_assert_ptr_nonnull(structure);
    memset(structure, GUARD, present_bytes + 8);
    *structure = size_at(present_bytes, age);
    return structure;
}

/* Asserts that only the fields that both sides know were written, and frees the structure. */
static void guarded_check(void *structure, size_t present_bytes, enum age age, const char *function)
{
    size_t size = size_at(present_bytes, age);
    ck_assert_msg(*(size_t *)structure == size, "%s changed the size", function);
    for (size_t at = age == AGE_OLDER ? size : present_bytes; at < present_bytes + 8; at++) {
        ck_assert_msg(((unsigned char *)structure)[at] == GUARD, "%s wrote byte %zu", function, at);
    }
    free(structure);
}

#endif
