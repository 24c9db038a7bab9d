/*
 * The SC of TAGE-SC-L: a sum of small counters that overrules TAGE where TAGE is statistically
 * wrong, as it is on a branch that is merely biased. It also brings in what global history hides:
 * a branch's own past, and the iteration count of the innermost loop.
 */
#ifndef PREDICT_CORRECTOR_H
#define PREDICT_CORRECTOR_H

#include "predict/tage.h"

enum {
    CORRECTOR_GROUPS = 2,
    CORRECTOR_TABLES = CORRECTOR_GROUPS * LANES,
    CORRECTOR_COUNTERS = 8960,
    LOCAL_HISTORIES = 256,
    LONG_LOCAL_HISTORIES = 16,
    ITERATION_HISTORIES = 64,
    THRESHOLD_ADJUSTMENTS = 64,
};

union per_corrector_table {
    lanes groups[CORRECTOR_GROUPS];
    uint16_t tables[CORRECTOR_TABLES];
};

struct corrector {
    int8_t counters[CORRECTOR_COUNTERS];
    union per_corrector_table starts;
    union per_corrector_table index_masks;

    uint64_t backward_history; /* A bit for each branch: was it taken backwards? */
    uint16_t local_histories[LOCAL_HISTORIES];
    uint16_t long_local_histories[LONG_LOCAL_HISTORIES];
    uint16_t iteration_histories[ITERATION_HISTORIES]; /* Outcomes at each iteration count. */
    uint8_t iteration;

    int16_t threshold; /* Training goes on while the sum is nearer to zero. In eighths. */
    int8_t threshold_adjustments[THRESHOLD_ADJUSTMENTS];
    int8_t beats_confident_tage[2]; /* When only weakly sure itself; by TAGE's confidence. */
};

struct corrector_lookup {
    union per_corrector_table slots;
    int sum;
    int threshold;
    int8_t *chooser; /* The counter that decided between it and TAGE, or NULL. */
    bool taken;      /* Its own answer, or TAGE's if it defers. */
};

void corrector_init(struct corrector *corrector);

void corrector_predict(struct corrector *corrector, uint64_t pc, uint32_t path,
                       const struct tage_lookup *tage, struct corrector_lookup *lookup);

void corrector_update(struct corrector *corrector, uint64_t pc,
                      const struct corrector_lookup *lookup, bool taken, bool is_backward);

unsigned corrector_storage_bits(const struct corrector *corrector);

#endif
