/* The L of TAGE-SC-L: predicts the exit of a loop whose trip count has stayed the same. */
#ifndef PREDICT_LOOP_H
#define PREDICT_LOOP_H

#include "support/common.h"

enum {
    LOOP_SETS = 8,
    LOOP_WAYS = 4
};

struct loop_entry {
    uint16_t tag;
    uint16_t trips; /* Of the last complete run; 0 until one has been seen. */
    uint16_t trips_so_far;
    uint8_t confidence;
    uint8_t age; /* It may be replaced at 0. */
    bool body_taken;
};

/* Zeroed, it is ready. */
struct loop_predictor {
    struct loop_entry sets[LOOP_SETS][LOOP_WAYS];
    int8_t beats_tage;
    uint8_t next_victim;
};

struct loop_lookup {
    struct loop_entry *entry; /* NULL if the branch has none. */
    bool is_confident;
    bool is_trusted; /* Confident, and loops have lately done better than TAGE. */
    bool taken;
};

struct loop_lookup loop_predict(struct loop_predictor *predictor, uint64_t pc);
void loop_update(struct loop_predictor *predictor, uint64_t pc, struct loop_lookup lookup,
                 bool taken, bool tage_correct);
unsigned loop_storage_bits(void);

#endif
