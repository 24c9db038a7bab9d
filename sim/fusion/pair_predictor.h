/*
 * Helios's fusion predictor (Singh, Perais, Jimborean and Ros): for a load or store, how many
 * instructions back its head will be.
 *
 * It learns at commit, from accesses that were not fused although an earlier one used their line.
 * One table is indexed by PC and one by PC and branch history, and a selector picks between them.
 */
#ifndef FUSION_PAIR_PREDICTOR_H
#define FUSION_PAIR_PREDICTOR_H

#include "config/settings.h"
#include "support/arena.h"

enum {
    PAIR_TABLE_WAYS = 4,
    PAIR_TAG_BITS = 8,
    PAIR_DISTANCE_BITS = 6,
    PAIR_CONFIDENCE_BITS = 2,
    PAIR_SELECTOR_BITS = 2,
};

struct pair_guess {
    uint8_t tag;
    uint8_t distance; /* 0 in an empty way. */
    uint8_t confidence;
    bool recently_used;
};

struct unfused_access {
    uint64_t line;
    uint64_t sequence; /* 0 in a free entry. */
};

struct unfused_history {
    struct unfused_access accesses[MOST_HISTORY_ENTRIES];
    uint64_t capacity;
};

enum pair_table {
    BY_PC,
    BY_HISTORY,
    PAIR_TABLE_COUNT
};

struct pair_predictor {
    struct pair_guess *tables[PAIR_TABLE_COUNT];
    uint64_t set_mask;
    int8_t *prefers_pc;
    uint64_t selector_mask;
    uint64_t most_distance;
    struct unfused_history loads;
    struct unfused_history stores;
};

/* Where a tail stands in the program: its PC, and the branch outcomes that led there. */
struct pair_site {
    uint64_t pc;
    uint16_t history;
};

/* The caller checks the arena for exhaustion. */
void pair_predictor_init(struct pair_predictor *predictor, struct arena *arena,
                         const struct settings *settings);

/* The distance to the head, or 0 unless it is certain. */
unsigned pair_predict(const struct pair_predictor *predictor, struct pair_site site);

/* Learns from an access that commits unfused. */
void pair_train(struct pair_predictor *predictor, struct pair_site site, bool is_store,
                uint64_t line, uint64_t sequence);

/* Takes back all confidence in a prediction that caused a flush. */
void pair_punish(struct pair_predictor *predictor, struct pair_site site);

uint64_t pair_predictor_storage_bits(const struct pair_predictor *predictor);

#endif
