/* How long a loop runs, which decides how its copies share its weight. */
#ifndef ISE_LIFT_TRIPS_H
#define ISE_LIFT_TRIPS_H

#include "ir/counter.h"
#include "ise/lift/weights.h"

/* Each time that the loop is entered. */
struct trips {
    double mean;    /* The constant, else the profile's, else a guess. */
    uint64_t whole; /* The mean, rounded down. */
    bool is_steady; /* It is taken to be the same every time. */
};

/* These two are of a loop of the latest survey. */
struct trips trips_of(const struct block_weights *weights, const struct loop *loop,
                      const struct counter *counter);

bool loop_is_warm(const struct block_weights *weights, const struct loop *loop);

/* The mean of those that fill no round of `factor`. Unless steady, every rest is as likely. */
double trips_left_over(struct trips trips, unsigned factor);

#endif
