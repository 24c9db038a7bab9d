#include "cache/hierarchy.h"

#include "config/counters.h"

static struct cache make_level(struct arena *arena, const struct cache_settings *level,
                               uint64_t lines, struct cache *below)
{
    /* Fetch waits for each miss, so the instruction cache has no such setting. */
    uint64_t miss_registers = max_u64(level->outstanding_misses, 1);

    struct cache cache = {
        .latency_cycles = level->latency_cycles,
        .miss_free_cycles = ARENA_NEW(arena, uint64_t, miss_registers),
        .miss_register_count = miss_registers,
        .below = below,
    };
    lru_table_init(&cache.arrivals, arena, lines, level->ways);
    return cache;
}

static void connect_counters(struct hierarchy *hierarchy, uint64_t *counters)
{
    hierarchy->counters = counters;
    hierarchy->l1i.misses = &counters[COUNTER_L1I_MISSES];
    hierarchy->l1d.misses = &counters[COUNTER_L1D_MISSES];
    hierarchy->l2.accesses = &counters[COUNTER_L2_ACCESSES];
    hierarchy->l2.misses = &counters[COUNTER_L2_MISSES];
    hierarchy->llc.accesses = &counters[COUNTER_LLC_ACCESSES];
    hierarchy->llc.misses = &counters[COUNTER_LLC_MISSES];
}

void hierarchy_init(struct hierarchy *hierarchy, struct arena *arena,
                    const struct settings *settings, uint64_t *counters)
{
    unsigned shift = __builtin_ctzll(settings->line_bytes);
    uint64_t llc_lines = settings->llc_banks * (settings->llc.bytes >> shift);

    *hierarchy = (struct hierarchy){
        .l1i = make_level(arena, &settings->l1i, settings->l1i.bytes >> shift, &hierarchy->l2),
        .l1d = make_level(arena, &settings->l1d, settings->l1d.bytes >> shift, &hierarchy->l2),
        .l2 = make_level(arena, &settings->l2, settings->l2.bytes >> shift, &hierarchy->llc),
        .llc = make_level(arena, &settings->llc, llc_lines, NULL),
        .strides.entries = ARENA_NEW(arena, struct stride_entry, settings->prefetch_entries),
        .strides.index_mask = settings->prefetch_entries - 1,
        .prefetch_degree = settings->perfect_caches ? 0 : settings->prefetch_degree,
        .line_shift = shift,
    };
    hierarchy->llc.memory_latency_cycles = settings->memory_latency_cycles;
    hierarchy->l1i.is_perfect = settings->perfect_caches;
    hierarchy->l1d.is_perfect = settings->perfect_caches;
    connect_counters(hierarchy, counters);
}

void hierarchy_prefetch(struct hierarchy *hierarchy, uint64_t address, int64_t stride,
                        uint64_t cycle)
{
    /* A short stride would ask for the same line again and again, so step by whole lines. */
    int64_t line_bytes = INT64_C(1) << hierarchy->line_shift;
    if (stride > -line_bytes && stride < line_bytes) {
        stride = stride > 0 ? line_bytes : -line_bytes;
    }

    for (uint64_t ahead = 0; ahead < hierarchy->prefetch_degree; ahead++) {
        address += stride;
        hierarchy->counters[COUNTER_L1D_PREFETCHES] +=
            cache_prefetch(&hierarchy->l1d, hierarchy_line(hierarchy, address), cycle);
    }
}
