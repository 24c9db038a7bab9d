/* Several programs, each on the same cores. A row is one program on one core. */
#ifndef SIM_COMPARISON_H
#define SIM_COMPARISON_H

#include "sim/json.h"

struct contestant {
    struct simulation simulation;
    int output; /* What it wrote to stdout. */
};

/* Both measure each row against the first. */
void comparison_print(const struct contestant *contestants, size_t count);
json_t *json_of_rows(const struct contestant *contestants, size_t count);

#endif
