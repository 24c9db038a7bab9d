/* Where samples lie, and how far the cycles that they predict can be trusted. */
#ifndef MEASURE_SAMPLES_H
#define MEASURE_SAMPLES_H

#include "fusesim/region.h"
#include "support/common.h"

/* Sums over samples, of their instructions and their cycles. Zeroed, there are none. */
struct sample_sums {
    uint64_t count;
    double instructions;
    double cycles;
    double instructions_squared;
    double cycles_squared;
    double products;
};

/* How far into the period with this index its sample starts. */
uint64_t sample_offset(const fusesim_region *region, uint64_t period_index);

/* A sample without instructions is none. */
void sample_sums_add(struct sample_sums *sums, uint64_t instructions, uint64_t cycles);

/* Half the width of the 95% confidence interval for the cycles of the whole region. */
double sample_sums_error(const struct sample_sums *sums, uint64_t region_instructions);

#endif
