#include "measure/samples.h"

#include <math.h>

#include "support/splitmix.h"

/*
 * A fixed offset would fall in step with a loop of the program. Drawing one of the period's whole
 * slots, rather than any offset, gives its first and last instructions the same chance as the rest.
 */
uint64_t sample_offset(const fusesim_region *region, uint64_t period_index)
{
    uint64_t slots = region->sample_period / region->sample_instructions;
    uint64_t spare = region->sample_period % region->sample_instructions;
    uint64_t slot = splitmix_at(region->sample_seed, 2 * period_index) % slots;
    uint64_t shift = splitmix_at(region->sample_seed, 2 * period_index + 1) % (spare + 1);
    return slot * region->sample_instructions + shift;
}

void sample_sums_add(struct sample_sums *sums, uint64_t instructions, uint64_t cycles)
{
    sums->count += instructions > 0;
    sums->instructions += (double)instructions;
    sums->cycles += (double)cycles;
    sums->instructions_squared += (double)instructions * (double)instructions;
    sums->cycles_squared += (double)cycles * (double)cycles;
    sums->products += (double)instructions * (double)cycles;
}

/* The 97.5th percentile of Student's t. Past the table, a series gives it to four digits. */
static double student_t(uint64_t freedom)
{
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571,
                                   2.447,  2.365, 2.306, 2.262, 2.228};
    if (freedom <= COUNT_OF(table)) {
        return table[freedom - 1];
    }
    double inverse = 1 / (double)freedom;
    return 1.95996 + inverse * (2.37227 + inverse * (2.8225 + inverse * 2.5559));
}

/* The variance is that of a ratio estimator, because the last sample can be short. */
double sample_sums_error(const struct sample_sums *sums, uint64_t region_instructions)
{
    if (sums->count < 2) {
        return INFINITY;
    }

    double count = (double)sums->count;
    double per_instruction = sums->cycles / sums->instructions;
    double residuals = sums->cycles_squared - 2 * per_instruction * sums->products +
                       per_instruction * per_instruction * sums->instructions_squared;
    double variance = fmax(residuals, 0) / (count - 1);

    double scale = (double)region_instructions / sums->instructions;
    double unsampled_share = 1 - 1 / scale;
    return student_t(sums->count - 1) * scale * sqrt(count * variance * unsampled_share);
}
