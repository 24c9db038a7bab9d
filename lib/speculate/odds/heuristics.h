/* What a two-way branch is likely to do, judged by its condition and by where its edges lead. */
#ifndef SPECULATE_ODDS_HEURISTICS_H
#define SPECULATE_ODDS_HEURISTICS_H

#include "ir/frequency.h"

/* The chance that the conditional `br` that ends a block takes its first edge; or NO_OPINION. */
double heuristics_judge(const struct frequencies *frequencies, const struct cfg_node *node);

/* The same, without the guesses from calls, returns and loops that lie ahead. */
double heuristics_judge_condition(const struct frequencies *frequencies,
                                  const struct cfg_node *node);

#endif
