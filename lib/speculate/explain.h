/* Shows a function's probabilities to its user. */
#ifndef SPECULATE_EXPLAIN_H
#define SPECULATE_EXPLAIN_H

#include "fuse/job.h"

/* Adds a remark for each branch, if the options ask for that. False when memory runs out. */
bool odds_explain(const struct job *job);

#endif
