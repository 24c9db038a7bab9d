/*
 * Every event that the model counts, declared once: identifier, public name, unit and meaning.
 * A dot in a name nests it in JSON.
 */
#ifndef CONFIG_COUNTERS_H
#define CONFIG_COUNTERS_H

#include "rules/rules.h"

/* clang-format off */

/* Counted with and without timing. */
#define FUNCTIONAL_COUNTERS(X) \
    X(INSTRUCTIONS, "instructions", "instructions", "Committed; a fused pair counts as two") \
    X(LOADS, "loads", "instructions", "Plain loads, integer and floating-point") \
    X(STORES, "stores", "instructions", "Plain stores, integer and floating-point") \
    X(PAIRS_SBR_CONTIGUOUS, "pairs.sbr_contiguous", "pairs", \
      "Neighbours with one base register and contiguous bytes") \
    X(PAIRS_SBR_64B, "pairs.sbr_64b", "pairs", \
      "Neighbours with one base register, within the span but not contiguous") \
    X(PAIRS_DBR, "pairs.dbr", "pairs", "Neighbours with different base registers") \
    X(PAIRS_NON_CONSECUTIVE, "pairs.non_consecutive", "pairs", \
      "Pairs with other instructions between them") \
    X(PAIRS_IDIOM, "pairs.idiom", "pairs", "Fused pairs other than two loads or two stores") \
    X(CATALYST_INSTRUCTIONS, "catalyst_instructions", "instructions", \
      "Between head and tail, summed over all pairs")

#define TIMED_COUNTERS(X) \
    X(CYCLES, "cycles", "cycles", "From the first fetch to the last commit") \
    X(STALL_ROB, "stalls.rob", "cycles", "Rename stopped at a full reorder buffer") \
    X(STALL_IQ, "stalls.iq", "cycles", "Rename stopped at a full issue queue") \
    X(STALL_LQ, "stalls.lq", "cycles", "Rename stopped at a full load queue") \
    X(STALL_SQ, "stalls.sq", "cycles", "Rename stopped at a full store queue") \
    X(STALL_SERIALIZING, "stalls.serializing", "cycles", \
      "Rename stopped at a fence, atomic, CSR access or system call") \
    X(STALL_FRONT_END, "stalls.front_end", "cycles", "Rename found the decode queue empty") \
    X(BRANCHES, "branches.executed", "instructions", "Branches and jumps") \
    X(BRANCH_MISPREDICTIONS, "branches.mispredicted", "instructions", \
      "Those with a wrong direction or target, found at execute") \
    X(BRANCH_LATE_TARGETS, "branches.late_targets", "instructions", \
      "Direct ones that missed the target buffer, redirected at decode") \
    X(FUSION_PREDICTIONS, "helios.predicted", "pairs", "Pairs that decode formed by prediction") \
    X(FUSION_UNFUSED, "helios.unfused", "pairs", "Those that rename took apart again") \
    X(FUSION_MISPREDICTIONS, "helios.mispredicted", "flushes", \
      "Those that spanned too many bytes or deadlocked, and were flushed from the tail") \
    X(FORWARDED_LOADS, "memory.forwarded_loads", "instructions", \
      "Loads that took their data from the store queue") \
    X(LOAD_REPLAYS, "memory.load_replays", "operations", \
      "Loads that issued, had to wait for a store, and issued again") \
    X(ORDER_VIOLATIONS, "memory.order_violations", "flushes", \
      "Loads that ran ahead of a store to their bytes") \
    X(SPLIT_ACCESSES, "memory.split_accesses", "operations", \
      "Accesses and pairs that straddle two lines") \
    X(PREFETCHES_ISSUED, "prefetches.issued", "operations", \
      "Prefetch instructions that issued; they are not among the loads") \
    X(PREFETCHES_FILLS, "prefetches.fills", "accesses", \
      "Those that requested a line; they are not among the misses") \
    X(PREFETCHES_DROPPED, "prefetches.dropped", "operations", \
      "Those that could fetch nothing: for an unmapped address, or for instructions") \
    X(LQ_SEARCHES, "lq.searches", "accesses", "One per store address that issues") \
    X(LQ_READS, "lq.reads", "accesses", "One per load or load pair that commits") \
    X(LQ_WRITES, "lq.writes", "accesses", "One per load or load pair that is renamed") \
    X(SQ_SEARCHES, "sq.searches", "accesses", "One whenever a load or load pair issues") \
    X(SQ_READS, "sq.reads", "accesses", "One per entry written to the cache or forwarded from") \
    X(SQ_WRITES, "sq.writes", "accesses", "One per store or store pair that is renamed") \
    X(L1I_ACCESSES, "l1i.accesses", "accesses", "Lookups, one whenever fetch enters a line") \
    X(L1I_MISSES, "l1i.misses", "accesses", "Lookups that had to request the line") \
    X(L1D_READS, "l1d.reads", "accesses", \
      "One per load, load pair, atomic or prefetch, and line") \
    X(L1D_WRITES, "l1d.writes", "accesses", \
      "One per store, store pair or atomic that writes, and line") \
    X(L1D_MISSES, "l1d.misses", "accesses", \
      "Reads and writes that had to request the line; not those that found it on its way") \
    X(L1D_PREFETCHES, "l1d.prefetches", "accesses", "Lines that the stride prefetcher requested") \
    X(L2_ACCESSES, "l2.accesses", "accesses", "Requests from both L1 caches, prefetches included") \
    X(L2_MISSES, "l2.misses", "accesses", "Requests passed on to the last-level cache") \
    X(LLC_ACCESSES, "llc.accesses", "accesses", "Requests from the L2") \
    X(LLC_MISSES, "llc.misses", "accesses", "Requests passed on to memory")

#define COUNTER_IDENTIFIER(identifier, ...) COUNTER_##identifier,

enum counter {
    FUNCTIONAL_COUNTERS(COUNTER_IDENTIFIER)
    TIMED_COUNTERS(COUNTER_IDENTIFIER)

    /* Every cycle's rename slots, by their use. Users see them in cycles, as the top-down view. */
    COUNTER_SLOTS_FILLED,
    COUNTER_SLOTS_FLUSHED, /* Of the filled ones. */
    COUNTER_SLOTS_RECOVERING,
    COUNTER_SLOTS_FRONT_END,
    COUNTER_SLOTS_MEMORY,
    COUNTER_SLOTS_CORE,

    COUNTER_FIRST_RULE, /* The pairs of each rule of the core's set. */

    COUNTER_COUNT = COUNTER_FIRST_RULE + RULE_LIMIT,
    /* A sink for events that are nobody's concern, so that counting needs no condition. */
    COUNTER_NONE = COUNTER_COUNT,
    COUNTER_ARRAY_SIZE,
};

/* clang-format on */

#endif
