/*
 * TAGE, as in Seznec's "TAGE-SC-L Branch Predictors Again": a bimodal base, and tagged tables
 * indexed with ever longer histories. The longest match provides the prediction.
 *
 * The tables take turns over two pools of banks, starting at one that the branch's address picks,
 * so a history length that a program favours is not confined to one bank.
 */
#ifndef PREDICT_TAGE_H
#define PREDICT_TAGE_H

#include "predict/history.h"

enum {
    SHORT_BANKS = 10,
    LONG_BANKS = 20,
    TAGGED_ENTRIES = (SHORT_BANKS + LONG_BANKS) << INDEX_BITS,
    BIMODAL_ENTRIES = 8192,
    BIMODAL_PER_HYSTERESIS = 4,
    TRUST_COUNTERS = 16,
    NO_TABLE = -1,
};

/* The constant inputs to each table's hash. */
struct table_hashes {
    lanes multiplier;
    lanes low_path_mask;
    lanes high_path_mask;
    lanes second_way_mask;
};

struct tage {
    uint16_t tagged[TAGGED_ENTRIES]; /* From the top: tag, useful bit, 3-bit counter. */
    bool bimodal_direction[BIMODAL_ENTRIES];
    bool bimodal_strong[BIMODAL_ENTRIES / BIMODAL_PER_HYSTERESIS];
    int8_t trust_alternate[TRUST_COUNTERS]; /* Whether a fresh entry loses to the next match. */
    int allocation_pressure;
    uint32_t random;
    struct table_hashes hashes[TABLE_GROUPS];
};

union per_table {
    lanes groups[TABLE_GROUPS];
    uint16_t tables[TABLE_COUNT];
};

/* What a prediction found, kept for the update. */
struct tage_lookup {
    union per_table slots;
    union per_table tags;
    unsigned bimodal_slot;
    int provider;  /* The longest matching table, or NO_TABLE. */
    int alternate; /* The next longest. */
    int strength;  /* Of the counter that provides: 1, 3, 5 or 7. */
    bool provider_taken;
    bool alternate_taken;
    bool alternate_confident;
    bool taken;
};

void tage_init(struct tage *tage);
void tage_predict(const struct tage *tage, const struct history *history, uint64_t pc,
                  struct tage_lookup *lookup);

/* `final_correct` tells whether the whole predictor, which may overrule TAGE, was right. */
void tage_update(struct tage *tage, const struct tage_lookup *lookup, bool taken,
                 bool final_correct);

/* With its histories. */
unsigned tage_storage_bits(void);

#endif
