/* What every predictor is made of: saturating counters, and a little repeatable chance. */
#ifndef PREDICT_COUNTER_H
#define PREDICT_COUNTER_H

#include <stdlib.h>

#include "support/common.h"

/* Steps a two's-complement counter of `bits` bits. Zero and above mean "yes". */
static inline int counter_stepped(int counter, bool up, unsigned bits)
{
    int most = (1 << (bits - 1)) - 1;
    return up ? counter + (counter < most) : counter - (counter > -most - 1);
}

static inline void counter_step(int8_t *counter, bool up, unsigned bits)
{
    *counter = (int8_t)counter_stepped(*counter, up, bits);
}

/*
 * How far a counter is from undecided: 1, 3, 5 and so on. Written with a conditional instead of
 * abs, it gives wrong results in TAGE under GCC 12's partial redundancy elimination.
 */
static inline int counter_strength(int counter)
{
    return abs(2 * counter + 1);
}

static inline uint32_t next_random(uint32_t *state)
{
    *state = *state * 1664525 + 1013904223;
    return *state >> 16;
}

#endif
