/* Several programs, each on the same cores. A row is one program on one core. */
#ifndef SIM_COMPARISON_H
#define SIM_COMPARISON_H

#include "sim/json.h"

struct contestant {
    struct simulation simulation;
    int output;     /* What it wrote to stdout. */
    bool disagrees; /* Its output or exit code is not the first program's. */
};

static inline bool contestants_both_ended(const struct contestant *one,
                                          const struct contestant *other)
{
    return one->simulation.ending == ENDING_COMPLETE && other->simulation.ending == ENDING_COMPLETE;
}

/* Says why a program that ran to its end gets no ratios, if any does not. */
void comparison_warn_of_unequal_work(const struct contestant *contestants, size_t count);

/* Both measure each row against the first. */
void comparison_print(const struct contestant *contestants, size_t count);
json_t *json_of_rows(const struct contestant *contestants, size_t count);

#endif
