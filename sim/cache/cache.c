#include "cache/cache.h"

static uint64_t *first_free_miss_register(const struct cache *cache)
{
    uint64_t *first = cache->miss_free_cycles;
    for (uint64_t index = 1; index < cache->miss_register_count; index++) {
        if (cache->miss_free_cycles[index] < *first) {
            first = &cache->miss_free_cycles[index];
        }
    }
    return first;
}

static uint64_t request_from_below(const struct cache *cache, uint64_t line, uint64_t cycle)
{
    struct cache *below = cache->below;
    if (!below) {
        return cycle + cache->memory_latency_cycles;
    }
    ++*below->accesses;
    return cache_access(below, line, cycle) + below->latency_cycles;
}

static uint64_t fill(struct cache *cache, uint64_t *miss_register, uint64_t line, uint64_t cycle)
{
    uint64_t arrival = request_from_below(cache, line, max_u64(cycle, *miss_register));
    *miss_register = arrival;
    lru_insert(&cache->arrivals, line, arrival);
    return arrival;
}

uint64_t cache_miss(struct cache *cache, uint64_t line, uint64_t cycle)
{
    if (cache->is_perfect) {
        return cycle;
    }
    ++*cache->misses;
    return fill(cache, first_free_miss_register(cache), line, cycle);
}

bool cache_prefetch(struct cache *cache, uint64_t line, uint64_t cycle)
{
    if (lru_contains(&cache->arrivals, line)) {
        return false;
    }

    uint64_t *miss_register = first_free_miss_register(cache);
    if (*miss_register > cycle) {
        return false;
    }
    fill(cache, miss_register, line, cycle);
    return true;
}

bool cache_request(struct cache *cache, uint64_t line, uint64_t *cycle)
{
    if (cache->is_perfect || lru_use(&cache->arrivals, line)) {
        return false;
    }

    uint64_t *miss_register = first_free_miss_register(cache);
    *cycle = max_u64(*cycle, *miss_register);
    fill(cache, miss_register, line, *cycle);
    return true;
}
