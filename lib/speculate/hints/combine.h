/* How two opinions on a two-way branch become one. Nothing here knows of LLVM. */
#ifndef SPECULATE_HINTS_COMBINE_H
#define SPECULATE_HINTS_COMBINE_H

/* An opinion is the chance of one way. Any negative number stands for none. */
#define NO_OPINION (-1.0)

/* No guess is certain, so that any two can be weighed against each other. */
static inline double odds_temper(double chance)
{
    const double least = 1e-6;
    if (chance < least) {
        return least;
    }
    return chance > 1 - least ? 1 - least : chance;
}

/*
 * Multiplies the odds of two opinions on the same way: Dempster's rule, as Wu and Larus use it.
 * One half changes nothing, two that agree strengthen each other, and otherwise the surer wins.
 */
static inline double odds_combine(double first, double second)
{
    if (first < 0 || second < 0) {
        return first < 0 ? second : first;
    }
    double both = odds_temper(first) * odds_temper(second);
    double neither = (1 - odds_temper(first)) * (1 - odds_temper(second));
    return both / (both + neither);
}

#endif
