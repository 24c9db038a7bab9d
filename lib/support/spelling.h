/* Names as people type them: letter case is ignored, and '-' stands for '_'. */
#ifndef SUPPORT_SPELLING_H
#define SUPPORT_SPELLING_H

#include "support/diagnostic.h"

/* The one letter that stands for all the ways to type it. */
int spelling_fold(char letter);

bool names_match(const char *typed, const char *name);

/* Finds the name that a misspelt one most resembles. Set `typed`, then offer each candidate. */
struct suggestion {
    const char *typed;
    const char *best; /* NULL while nothing is close enough. */
    size_t best_distance;
};

void suggestion_consider(struct suggestion *suggestion, const char *name);

/* Says "unknown NOUN 'typed'", with the best candidate if there is one. */
void suggestion_report(const struct suggestion *suggestion, const char *noun,
                       struct diagnostic *error);

#endif
