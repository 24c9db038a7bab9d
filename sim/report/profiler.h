/* Gathers counts for each PC, and finds the pairs that were missed. */
#ifndef REPORT_PROFILER_H
#define REPORT_PROFILER_H

#include "fusesim/profile.h"
#include "report/observation.h"
#include "support/map.h"
#include "support/vector.h"

enum {
    MISSED_PAIR_REACH = 64, /* The greatest distance, in instructions. */
    /* A candidate within reach may point to a head within its own reach. */
    KEPT_CANDIDATES = 4 * MISSED_PAIR_REACH,
};

struct miss {
    const struct site *head;
    fusesim_reason reason;
    uint32_t distance; /* The least. */
    uint64_t count;    /* It can fall back to 0. */
    struct miss *next;
};

struct site {
    struct riscv_instruction instruction; /* As first seen. */
    size_t index;
    fusesim_profile_row row; /* The PC and the counts, except `missed`. */
    struct miss *misses;     /* Those with this tail. */
};

/* A recent unfused access. */
struct candidate {
    struct record record;
    uint64_t number;
    struct site *site;
    bool is_head;
    struct candidate *head; /* If it is the tail of a missed pair. */
    struct miss *miss;      /* Where that was counted. */
};

struct candidates {
    struct candidate ring[KEPT_CANDIDATES];
    uint64_t count;
};

/* Zeroed but for `rules` and `settings`, it is ready. */
struct profiler {
    const struct rule_set *rules;
    const struct settings *settings;
    struct map site_at_pc;
    VECTOR(struct site *) sites;
    const struct site *last_site;
    struct candidates loads;
    struct candidates stores;
};

/* Takes a commit. The caller checks the arena for exhaustion. */
void profiler_add(struct profiler *profiler, struct arena *arena,
                  const struct observation *observation);

#endif
