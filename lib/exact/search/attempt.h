/*
 * Poses a part of the draft to the model, and adopts what is cheaper.
 *
 * Each attempt is remembered by the content of its problem. So a step may ask again and again, and
 * pays only when something has changed or it offers more work.
 */
#ifndef EXACT_SEARCH_ATTEMPT_H
#define EXACT_SEARCH_ATTEMPT_H

#include "exact/search/draft.h"

/* Which ports may move. */
enum freedom {
    FREE_NONE,
    FREE_INNER, /* Those of edges between the spans. */
    FREE_PORTS, /* Each port on its own. This gives a bound for every allocation, but no code. */
};

struct attempt {
    const struct span *spans; /* Whole blocks, or one window with FREE_NONE. */
    size_t span_count;
    enum freedom freedom;
    bool keeps_order; /* Cycles are then left to the later steps. */
    bool adds_copies; /* Only then does a bound hold in the whole model. */
    uint64_t work;    /* With none, it only recalls what is known. */
};

struct outcome {
    bool is_adopted;

    /* For the spans as they now are, or zero. That of a single span is for one run. */
    uint64_t lower_bound;
};

struct outcome make_attempt(struct draft *draft, const struct attempt *attempt);

/* For whole blocks: repeats it until it gains nothing, so that its bound is one for the result. */
struct outcome repeat_attempt(struct draft *draft, struct attempt attempt, struct span *spans);

#endif
