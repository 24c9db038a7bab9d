/* What one fused pair is worth. */
#ifndef ISE_SUGGEST_GAIN_H
#define ISE_SUGGEST_GAIN_H

#include "ise/suggest/code.h"
#include "ise/suggest/shapes.h"

/* The slot that it saves, corrected for latency. It is negative for a pair that does harm. */
double slots_saved(const struct shape *shape, const struct rule *rule,
                   const struct opportunity *pair);

#endif
