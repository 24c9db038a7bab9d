/*
 * The objects that a pointer may be based on, traced through arithmetic, phis and selects.
 *
 * A phi may carry a pointer over from an earlier iteration, so sharing an origin proves nothing.
 * Having different ones holds across iterations.
 */
#ifndef ALIAS_ORIGINS_H
#define ALIAS_ORIGINS_H

#include "alias/alias.h"

enum {
    ORIGINS_MOST = 8
};

enum origin_kind {
    ORIGIN_STACK,    /* An alloca. */
    ORIGIN_FRESH,    /* A `byval` parameter, or a `noalias` result. */
    ORIGIN_NOALIAS,  /* A `noalias` parameter, which may share memory that nobody writes. */
    ORIGIN_GLOBAL,   /* A variable or a function. */
    ORIGIN_ARGUMENT, /* Any other parameter. */
    ORIGIN_FOREIGN,  /* Loaded, returned or cast: it may lead to anything that was captured. */
};

struct origin {
    LLVMValueRef value;
    enum origin_kind kind;
};

struct origins {
    size_t count; /* Zero when they could not all be found. */
    struct origin items[ORIGINS_MOST];
};

struct origins origins_of(struct alias_analysis *alias, LLVMValueRef pointer);

bool origins_include(const struct origins *origins, LLVMValueRef object);

/* What proves, if anything does, that no object can be behind both. */
caif_analysis origins_separate(struct alias_analysis *alias, const struct origins *first,
                               const struct origins *second);

/* What proves that all are local and never captured, so that no callee can find them unaided. */
caif_analysis origins_privacy(struct alias_analysis *alias, const struct origins *origins);

/* Whether all are constant globals. */
bool origins_are_constant(const struct origins *origins);

#endif
