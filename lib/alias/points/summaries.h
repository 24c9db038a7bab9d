/* What each call of a module may read and write, and whether an access may cross it at all. */
#ifndef ALIAS_POINTS_SUMMARIES_H
#define ALIAS_POINTS_SUMMARIES_H

#include "alias/points/solver.h"

/* Each promise is a bit, and holds only if it holds for everything that is called in turn. */
enum promise {
    PROMISE_RETURNS = 1,
    PROMISE_UNSYNCHRONIZED = 2,
    PROMISE_SILENT = 4, /* It does no input or output, and nothing atomic or volatile. */
    PROMISE_ALL = 7,
};

/* A zeroed summary says nothing. The spans in its sets cover every byte, not only the first. */
struct summary {
    set_id reads;
    set_id writes;
    unsigned promises;
};

/* They live in the arena of the sets. */
struct summaries {
    VECTOR(struct summary) distinct; /* The first says nothing. */
    struct map numbers;              /* Call -> its place among those. */
};

/* Fills a zeroed structure, which means something only if the work is finished. */
enum outcome summaries_find(struct summaries *summaries, const struct constraints *constraints,
                            const struct solution *solution, struct sets *sets);

static inline uint32_t summaries_number(const struct summaries *summaries, LLVMValueRef call)
{
    return (uintptr_t)map_find(&summaries->numbers, pointer_key(call));
}

/* What a summarized call may do to the bytes at `targets`. */
caif_mod_ref summary_effect(struct summary summary, const struct sets *sets,
                            const struct solution *solution, set_id targets, uint64_t size_bytes);

#endif
