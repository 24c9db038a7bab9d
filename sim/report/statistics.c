#include "report/statistics.h"

#include "support/spelling.h"

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static double memory_operations(const uint64_t *counters)
{
    return (double)(counters[COUNTER_LOADS] + counters[COUNTER_STORES]);
}

static double paired_share(const uint64_t *counters)
{
    uint64_t pairs = counters[COUNTER_PAIRS_SBR_CONTIGUOUS] + counters[COUNTER_PAIRS_SBR_64B] +
                     counters[COUNTER_PAIRS_DBR] + counters[COUNTER_PAIRS_NON_CONSECUTIVE];
    return 100 * ratio(2 * (double)pairs, memory_operations(counters));
}

static double instructions_per_cycle(const uint64_t *counters)
{
    return ratio((double)counters[COUNTER_INSTRUCTIONS], (double)counters[COUNTER_CYCLES]);
}

/* clang-format off */
#define FUNCTIONAL(identifier, ...) {__VA_ARGS__, .is_whole = true, .counter = COUNTER_##identifier},
#define TIMED(identifier, ...) FUNCTIONAL(identifier, __VA_ARGS__, .needs_timing = true)

static const struct statistic statistics[] = {
    FUNCTIONAL_COUNTERS(FUNCTIONAL)
    {"mem_ops", "instructions", "Plain loads and stores",
     .is_whole = true, .derive = memory_operations},
    {"paired_share", "percent", "Plain loads and stores that are half of a pair",
     .derive = paired_share},
    {"ipc", "instructions per cycle", "Instructions over cycles",
     .needs_timing = true, .derive = instructions_per_cycle},
    TIMED_COUNTERS(TIMED)
};
/* clang-format on */

size_t statistics_count(void)
{
    return COUNT_OF(statistics);
}

const struct statistic *statistic_at(size_t index)
{
    return &statistics[index];
}

const struct statistic *statistic_find(const char *name, struct diagnostic *error)
{
    for (size_t index = 0; index < COUNT_OF(statistics); index++) {
        if (names_match(name, statistics[index].name)) {
            return &statistics[index];
        }
    }

    struct suggestion suggestion = {.typed = name};
    for (size_t index = 0; index < COUNT_OF(statistics); index++) {
        suggestion_consider(&suggestion, statistics[index].name);
    }
    suggestion_report(&suggestion, "statistic", error);
    return NULL;
}

double statistic_value(const struct statistic *statistic, const uint64_t *counters)
{
    return statistic->derive ? statistic->derive(counters) : (double)counters[statistic->counter];
}
