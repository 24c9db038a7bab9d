/*
 * Targets of indirect jumps, in the manner of Seznec's ITTAGE: tagged tables over growing lengths
 * of the global history. The longest match wins, and the target buffer stands in when none does.
 */
#ifndef PREDICT_INDIRECT_H
#define PREDICT_INDIRECT_H

#include "predict/history.h"
#include "support/arena.h"

struct indirect_entry {
    uint64_t target; /* 0 in an empty entry. */
    uint16_t tag;
    uint8_t confidence;
    bool is_useful;
};

struct indirect_predictor {
    struct indirect_entry *entries;
    uint64_t entries_per_table;
    uint32_t random;
};

/* The caller checks the arena for exhaustion. */
void indirect_init(struct indirect_predictor *predictor, struct arena *arena,
                   uint64_t entries_per_table);

/* Predicts, learns `target`, and tells whether it was right. */
bool indirect_follow(struct indirect_predictor *predictor, const struct history *history,
                     uint64_t pc, uint64_t target, bool buffer_is_right);

#endif
