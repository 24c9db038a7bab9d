#include "ise/lift/trips.h"

static const double tolerance = 1e-6;

struct trips trips_of(const struct block_weights *weights, const struct loop *loop,
                      const struct counter *counter)
{
    uint64_t constant = counter_constant_trips(weights->ir, counter);
    if (constant) {
        return (struct trips){(double)constant, constant, true};
    }

    double most = (double)counter_most_trips(weights->ir, counter);
    double mean = frequency_trips(&weights->frequencies, loop->header);
    mean = mean < most ? mean : most;

    /* A whole mean suggests a loop that always runs equally long. */
    uint64_t whole = (uint64_t)(mean * (1 + tolerance));
    bool is_whole = (double)whole >= mean * (1 - tolerance);
    return (struct trips){mean, whole, weights->frequencies.is_measured && is_whole};
}

bool loop_is_warm(const struct block_weights *weights, const struct loop *loop)
{
    const struct frequencies *frequencies = &weights->frequencies;
    return block_weight(weights, loop->header) > 0 &&
           (!frequencies->is_measured || frequency_heat(frequencies, loop->header) != HEAT_COLD);
}

double trips_left_over(struct trips trips, unsigned factor)
{
    return trips.is_steady ? (double)(trips.whole % factor) : (factor - 1) / 2.0;
}
