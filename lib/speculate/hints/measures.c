#include "speculate/hints/measures.h"

#include <math.h>

static double entropy(double first, double second)
{
    if (first <= 0 || second <= 0) {
        return 0;
    }
    double total = first + second;
    return (first * log2(total / first) + second * log2(total / second)) / total;
}

double information_gain(struct cases whole, struct cases part)
{
    double share = cases_total(part) / cases_total(whole);
    return entropy(whole.yes, whole.no) - share * entropy(part.yes, part.no) -
           (1 - share) * entropy(whole.yes - part.yes, whole.no - part.no);
}

double gain_ratio(struct cases whole, struct cases part)
{
    return information_gain(whole, part) /
           entropy(cases_total(part), cases_total(whole) - cases_total(part));
}

/* Bisects, since the C library has the normal distribution but not its inverse. */
struct confidence confidence_of(double factor)
{
    enum {
        HALVINGS = 40
    };
    double deviate = 0;
    for (int halving = 0; halving < HALVINGS; halving++) {
        double higher = deviate + ldexp(4, -halving);
        deviate = erfc(higher / sqrt(2)) / 2 >= factor ? higher : deviate;
    }
    return (struct confidence){factor, deviate};
}

/* Wilson's upper limit for a binomial, with a continuity correction. */
static double normal_limit(double errors, double total, double deviate)
{
    double corrected = errors + 0.5;
    if (corrected >= total) {
        return total;
    }
    double square = deviate * deviate;
    double spread = deviate * sqrt(corrected * (1 - corrected / total) + square / 4);
    return total * (corrected + square / 2 + spread) / (total + square);
}

/* The approximation is poor below one error, where C4.5 interpolates from the exact limit at 0. */
double pessimistic_errors(struct cases cases, struct confidence confidence)
{
    double total = cases_total(cases);
    double errors = fmin(cases.yes, cases.no);
    if (errors >= 1) {
        return normal_limit(errors, total, confidence.deviate);
    }
    double at_zero = total > 0 ? total * (1 - pow(confidence.factor, 1 / total)) : 0;
    return at_zero + errors * (normal_limit(1, total, confidence.deviate) - at_zero);
}
