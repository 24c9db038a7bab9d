/* Two first-level caches over a shared L2 and last-level cache, with the IP-stride prefetcher. */
#ifndef CACHE_HIERARCHY_H
#define CACHE_HIERARCHY_H

#include "cache/cache.h"
#include "cache/stride.h"

struct hierarchy {
    struct cache l1i;
    struct cache l1d;
    struct cache l2;
    struct cache llc;
    struct stride_table strides;
    uint64_t prefetch_degree;
    unsigned line_shift;
    uint64_t *counters;
};

/* The hierarchy must stay where it is. The caller checks the arena for exhaustion. */
void hierarchy_init(struct hierarchy *hierarchy, struct arena *arena,
                    const struct settings *settings, uint64_t *counters);

void hierarchy_prefetch(struct hierarchy *hierarchy, uint64_t address, int64_t stride,
                        uint64_t cycle);

static inline uint64_t hierarchy_line(const struct hierarchy *hierarchy, uint64_t address)
{
    return address >> hierarchy->line_shift;
}

/* Shows the prefetcher an access. It runs ahead whenever a steady stream enters a new line. */
static inline void hierarchy_observe(struct hierarchy *hierarchy, uint64_t pc, uint64_t address,
                                     uint64_t cycle)
{
    int64_t stride = stride_observe(&hierarchy->strides, pc, address);
    if (hierarchy_line(hierarchy, address ^ (address - stride)) != 0) {
        hierarchy_prefetch(hierarchy, address, stride, cycle);
    }
}

#endif
