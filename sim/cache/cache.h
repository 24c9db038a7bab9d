/*
 * One level of cache. It holds no data: for each line, only the cycle at which the line arrives.
 *
 * A miss claims its way and a miss register at once, and learns its arrival from the level below.
 * A later access to that line waits for the same arrival. With every miss register taken, a miss
 * starts when the first one frees.
 */
#ifndef CACHE_CACHE_H
#define CACHE_CACHE_H

#include "cache/lru_table.h"
#include "config/settings.h"

struct cache {
    struct lru_table arrivals;
    uint64_t latency_cycles;
    uint64_t *miss_free_cycles; /* One per miss register. */
    uint64_t miss_register_count;
    struct cache *below; /* NULL above memory. */
    uint64_t memory_latency_cycles;
    bool is_perfect;
    uint64_t *accesses; /* Counts the requests of the level above. */
    uint64_t *misses;
};

/* Requests a line that is absent, and returns the cycle at which it arrives. */
uint64_t cache_miss(struct cache *cache, uint64_t line, uint64_t cycle);

/* The first cycle, from `cycle` on, in which this level holds the line. */
static inline uint64_t cache_access(struct cache *cache, uint64_t line, uint64_t cycle)
{
    const uint64_t *arrival = lru_use(&cache->arrivals, line);
    return LIKELY(arrival) ? max_u64(*arrival, cycle) : cache_miss(cache, line, cycle);
}

/* Uses a line here and, while it is absent, below, as if long ago. Nothing is counted. */
static inline void cache_warm(struct cache *cache, uint64_t line)
{
    for (; cache && !cache->is_perfect && !lru_use(&cache->arrivals, line); cache = cache->below) {
        lru_insert(&cache->arrivals, line, 0);
    }
}

/* Requests a line if it is absent and a miss register is free. True if it did. */
bool cache_prefetch(struct cache *cache, uint64_t line, uint64_t cycle);

/*
 * Uses a line, or else requests it; true if it did that. Like a miss it waits for a miss register,
 * and moves `*cycle` on to when it has one.
 */
bool cache_request(struct cache *cache, uint64_t line, uint64_t *cycle);

#endif
