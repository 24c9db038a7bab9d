/* Scores a model, and the predictors that it competes with, on the sites of each program. */
#ifndef SPECULATE_HINTS_EVALUATE_H
#define SPECULATE_HINTS_EVALUATE_H

#include <caif/hints.h>

#include "speculate/hints/lesson.h"

/* Zeroed, it is empty. */
struct evaluation {
    VECTOR(struct scorecard) cards; /* One for each program, then one for all. */
    struct arena arena;
};

/*
 * Fills an empty evaluation from at least one site. Without a file, each program is scored by a
 * model that is learnt from the others, so there must be two. False if memory runs out.
 */
bool evaluate(struct evaluation *evaluation, const struct sites *sites,
              const struct hint_file *file, const struct training *training);

/* False past the last score. */
bool evaluation_score(const struct evaluation *evaluation, size_t index, caif_hint_score *score);

#endif
