/*
 * Optimisation remarks as text, in the YAML dialect that llvm-remarkutil and opt-viewer read.
 *
 * Running out of memory loses the text and shows in the arena, so that no caller need check.
 */
#ifndef FUSE_REMARKS_H
#define FUSE_REMARKS_H

#include <llvm-c/Types.h>

#include "caif/reason.h"
#include "support/vector.h"

/* A zeroed log is empty and off. */
struct remarks {
    bool enabled;
    struct arena arena;
    VECTOR(char) text;
};

/* A value that follows a remark's summary: the words that lead to it, its key and its text. */
struct remark_detail {
    const char *lead;
    const char *key; /* Of at most 15 letters. */
    const char *text;
};

struct remark {
    bool is_missed;
    bool is_analysis; /* It reports a finding, and no decision. */
    const char *name;
    const char *summary;
    LLVMValueRef subject;   /* The instruction that gives the remark its function and its place. */
    const char *function;   /* Stands in for the subject in a remark on assembly; or NULL. */
    LLVMValueRef tail;      /* The subject's other half, or a moving load's partner; or NULL. */
    int64_t distance_bytes; /* From the subject to that. */
    unsigned factor;        /* Of a loop that was unrolled or jammed; otherwise zero. */
    const struct remark_detail *details;
    size_t detail_count;
    bool has_probability;
    double probability; /* That a load is needed where it would go. */
    caif_reason reason;
    LLVMValueRef blocker; /* Or NULL. */
    unsigned evidence;    /* A bit for each caif_analysis that made it legal. */
};

void remarks_add(struct remarks *remarks, const struct remark *remark);

/* Notes a transformation about which there is no more to say than where it was done. */
static inline void remarks_add_passed(struct remarks *remarks, const char *name,
                                      const char *summary, LLVMValueRef subject)
{
    remarks_add(remarks, &(struct remark){.name = name, .summary = summary, .subject = subject});
}

/* All remarks so far; empty if memory ran out. Good until the log changes. */
const char *remarks_text(const struct remarks *remarks);

/* Frees the text, and leaves the log ready for use. */
void remarks_clear(struct remarks *remarks);

#endif
