/* The SplitMix64 generator, whose output at any index needs none of the earlier ones. */
#ifndef SUPPORT_SPLITMIX_H
#define SUPPORT_SPLITMIX_H

#include <stdint.h>

/* Makes each bit of the result depend on every bit of `value`. */
static inline uint64_t splitmix_scatter(uint64_t value)
{
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

static inline uint64_t splitmix_at(uint64_t seed, uint64_t index)
{
    return splitmix_scatter(seed + (index + 1) * UINT64_C(0x9e3779b97f4a7c15));
}

#endif
