/* Decides which records are measured: by scope, then by visit, by count and by sample. */
#ifndef MEASURE_SELECTOR_H
#define MEASURE_SELECTOR_H

#include "fusesim/region.h"
#include "measure/calls.h"
#include "report/event.h"

/* Consecutive records that are treated alike. */
struct span {
    size_t count;
    uint64_t sample; /* 0 if they are not measured; else their sample's number, or 1. */
    uint64_t gap;    /* If not measured: how many in a row are not, at least; these included. */
};

/* Zeroed, it selects everything. */
struct selector {
    fusesim_region region;
    struct call_tracker calls;
    uint64_t marker_depth;
    bool follows_marker; /* The last record began a visit. */

    struct run run; /* What is left of the one being handed out. */
    uint64_t visits;
    uint64_t skipped_instructions;
    uint64_t region_instructions;
    bool is_over;
};

/*
 * Consumes the span at the start of `records`, which may be empty. The next call must go on where
 * it ends. The caller checks the arena for exhaustion.
 */
struct span selector_next(struct selector *selector, struct arena *arena,
                          const struct record *records, size_t count);

#endif
