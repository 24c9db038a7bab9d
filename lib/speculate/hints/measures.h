/* The arithmetic of C4.5 (Quinlan, "C4.5: Programs for Machine Learning", 1993). */
#ifndef SPECULATE_HINTS_MEASURES_H
#define SPECULATE_HINTS_MEASURES_H

/* How many cases went each way. A case may be a fraction of one. */
struct cases {
    double yes;
    double no;
};

static inline double cases_total(struct cases cases)
{
    return cases.yes + cases.no;
}

static inline struct cases cases_sum(struct cases left, struct cases right)
{
    return (struct cases){left.yes + right.yes, left.no + right.no};
}

/* What a test tells of the class, in bits, if `part` of `whole` pass it. */
double information_gain(struct cases whole, struct cases part);

/* The gain over the entropy of the test itself. Some cases must pass it, and some fail. */
double gain_ratio(struct cases whole, struct cases part);

/* The confidence factor of pruning, and the normal deviate that has this chance above it. */
struct confidence {
    double factor;
    double deviate;
};

/* The factor is above 0 and at most 0.5. */
struct confidence confidence_of(double factor);

/* The upper confidence limit on the errors of a leaf that answers with its majority. */
double pessimistic_errors(struct cases cases, struct confidence confidence);

#endif
