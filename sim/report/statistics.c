#include "report/statistics.h"

#include <string.h>
#include <strings.h>

#include "fusion/pair.h"
#include "support/spelling.h"

/* The data cache's energy figures are for one transfer over a bus of this width. */
enum {
    L1D_BUS_BYTES = 16
};

#define COUNT(identifier) ((double)measured->counters[COUNTER_##identifier])

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static double memory_operations(const struct measurement *measured)
{
    return COUNT(LOADS) + COUNT(STORES);
}

static double memory_pairs(const struct measurement *measured)
{
    return COUNT(PAIRS_SBR_CONTIGUOUS) + COUNT(PAIRS_SBR_64B) + COUNT(PAIRS_DBR) +
           COUNT(PAIRS_NON_CONSECUTIVE);
}

static double paired_share(const struct measurement *measured)
{
    return 100 * ratio(2 * memory_pairs(measured), memory_operations(measured));
}

static double catalyst_depth(const struct measurement *measured)
{
    return ratio(memory_pairs(measured) + COUNT(CATALYST_INSTRUCTIONS), memory_pairs(measured));
}

static double instructions_per_cycle(const struct measurement *measured)
{
    return ratio(COUNT(INSTRUCTIONS), COUNT(CYCLES));
}

static double branch_mpki(const struct measurement *measured)
{
    return 1000 * ratio(COUNT(BRANCH_MISPREDICTIONS), COUNT(INSTRUCTIONS));
}

static double fusion_mpki(const struct measurement *measured)
{
    return 1000 * ratio(COUNT(FUSION_MISPREDICTIONS), COUNT(INSTRUCTIONS));
}

static double l1d_accesses(const struct measurement *measured)
{
    return COUNT(L1D_READS) + COUNT(L1D_WRITES);
}

static double picojoules(double accesses, uint64_t femtojoules_each)
{
    return accesses * (double)femtojoules_each / 1000;
}

static double l1d_energy(const struct measurement *measured)
{
    return picojoules(COUNT(L1D_READS), measured->settings->l1d_read_fj) +
           picojoules(COUNT(L1D_WRITES), measured->settings->l1d_write_fj);
}

static double l1d_fill_energy(const struct measurement *measured)
{
    double transfers_per_line = (double)measured->settings->line_bytes / L1D_BUS_BYTES;
    double fills = COUNT(L1D_MISSES) + COUNT(L1D_PREFETCHES) + COUNT(PREFETCHES_FILLS);
    return picojoules(fills * transfers_per_line, measured->settings->l1d_write_fj);
}

static double queue_energy(const struct queue_energy *each, double searches, double reads,
                           double writes)
{
    return picojoules(searches, each->search_fj) + picojoules(reads, each->read_fj) +
           picojoules(writes, each->write_fj);
}

static double lq_energy(const struct measurement *measured)
{
    return queue_energy(&measured->settings->lq_energy, COUNT(LQ_SEARCHES), COUNT(LQ_READS),
                        COUNT(LQ_WRITES));
}

static double sq_energy(const struct measurement *measured)
{
    return queue_energy(&measured->settings->sq_energy, COUNT(SQ_SEARCHES), COUNT(SQ_READS),
                        COUNT(SQ_WRITES));
}

enum top_down {
    FRONT_END,
    MEMORY_BOUND,
    CORE_BOUND,
    BAD_SPECULATION,
    RETIRING
};

/* Rounds the running sum rather than each share, so that the whole numbers add up exactly. */
static double top_down_cycles(const struct measurement *measured, enum top_down category)
{
    const uint64_t *counters = measured->counters;
    const uint64_t slots[RETIRING] = {
        [FRONT_END] = counters[COUNTER_SLOTS_FRONT_END],
        [MEMORY_BOUND] = counters[COUNTER_SLOTS_MEMORY],
        [CORE_BOUND] = counters[COUNTER_SLOTS_CORE],
        [BAD_SPECULATION] =
            counters[COUNTER_SLOTS_RECOVERING] +
            min_u64(counters[COUNTER_SLOTS_FLUSHED], counters[COUNTER_SLOTS_FILLED]),
    };

    uint64_t width = measured->settings->rename_width;
    uint64_t slots_before = 0;
    for (enum top_down earlier = 0; earlier < category; earlier++) {
        slots_before += slots[earlier];
    }
    uint64_t start = slots_before / width;
    uint64_t end =
        category == RETIRING ? counters[COUNTER_CYCLES] : (slots_before + slots[category]) / width;
    return (double)(max_u64(start, end) - start);
}

#define TOP_DOWN_SHARE(function, category)                     \
    static double function(const struct measurement *measured) \
    {                                                          \
        return top_down_cycles(measured, category);            \
    }

TOP_DOWN_SHARE(retiring_cycles, RETIRING)
TOP_DOWN_SHARE(bad_speculation_cycles, BAD_SPECULATION)
TOP_DOWN_SHARE(front_end_cycles, FRONT_END)
TOP_DOWN_SHARE(memory_bound_cycles, MEMORY_BOUND)
TOP_DOWN_SHARE(core_bound_cycles, CORE_BOUND)

/* clang-format off */
#define FUNCTIONAL(identifier, ...) {__VA_ARGS__, .is_whole = true, .counter = COUNTER_##identifier},
#define TIMED(identifier, ...) FUNCTIONAL(identifier, __VA_ARGS__, .needs_timing = true)
#define TIMED_RATIO(function) .needs_timing = true, .derive = (function)
#define TIMED_COUNT(function) .is_whole = true, TIMED_RATIO(function)

static const struct statistic statistics[] = {
    FUNCTIONAL_COUNTERS(FUNCTIONAL)
    {"mem_ops", "instructions", "Plain loads and stores",
     .is_whole = true, .derive = memory_operations},
    {"paired_share", "percent", "Plain loads and stores that are half of a pair",
     .derive = paired_share},
    {"catalyst_depth", "instructions", "Mean distance from head to tail; 1 for neighbours",
     .derive = catalyst_depth},
    {"ipc", "instructions per cycle", "Instructions over cycles",
     TIMED_RATIO(instructions_per_cycle)},
    TIMED_COUNTERS(TIMED)
    {"branches.mpki", "per 1,000 instructions", "Branch mispredictions", TIMED_RATIO(branch_mpki)},
    {"helios.mpki", "per 1,000 instructions", "Fusion mispredictions", TIMED_RATIO(fusion_mpki)},
    {"l1d.accesses", "accesses", "Reads and writes", TIMED_COUNT(l1d_accesses)},

    {"top_down.retiring", "cycles", "Rename slots filled with work that commits",
     TIMED_COUNT(retiring_cycles)},
    {"top_down.bad_speculation", "cycles", "Slots flushed, or empty after a misprediction or flush",
     TIMED_COUNT(bad_speculation_cycles)},
    {"top_down.front_end", "cycles", "Other slots for which the decode queue had nothing",
     TIMED_COUNT(front_end_cycles)},
    {"top_down.memory_bound", "cycles",
     "Slots lost to a full load or store queue, or to a stall behind a load or store",
     TIMED_COUNT(memory_bound_cycles)},
    {"top_down.core_bound", "cycles", "Slots lost to any other stall",
     TIMED_COUNT(core_bound_cycles)},

    {"energy.l1d", "pJ", "Reads and writes of the data cache", TIMED_RATIO(l1d_energy)},
    {"energy.l1d_fills", "pJ", "Lines written into it after misses and prefetches",
     TIMED_RATIO(l1d_fill_energy)},
    {"energy.lq", "pJ", "Searches, reads and writes of the load queue", TIMED_RATIO(lq_energy)},
    {"energy.sq", "pJ", "Searches, reads and writes of the store queue", TIMED_RATIO(sq_energy)},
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

bool statistic_find(const char *name, const struct rule_set *rules, struct statistic *found,
                    struct diagnostic *error)
{
    static const char rule_prefix[] = "rules.";
    if (strncasecmp(name, rule_prefix, strlen(rule_prefix)) == 0) {
        int rule = rule_set_find(rules, name + strlen(rule_prefix), error);
        *found = (struct statistic){.name = name, .counter = counter_of_rule(rule)};
        return rule != RULE_NONE;
    }

    for (size_t index = 0; index < COUNT_OF(statistics); index++) {
        if (names_match(name, statistics[index].name)) {
            *found = statistics[index];
            return true;
        }
    }

    struct suggestion suggestion = {.typed = name};
    for (size_t index = 0; index < COUNT_OF(statistics); index++) {
        suggestion_consider(&suggestion, statistics[index].name);
    }
    suggestion_report(&suggestion, "statistic", error);
    return false;
}

double statistic_value(const struct statistic *statistic, const struct measurement *measured)
{
    return statistic->derive ? statistic->derive(measured)
                             : (double)measured->counters[statistic->counter];
}
