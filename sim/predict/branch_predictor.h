/*
 * The front end's predictor: TAGE-SC-L for directions; for targets a buffer, an indirect
 * predictor and a return stack.
 *
 * The model follows the committed path, so it predicts and trains in one step.
 */
#ifndef PREDICT_BRANCH_PREDICTOR_H
#define PREDICT_BRANCH_PREDICTOR_H

#include "cache/lru_table.h"
#include "config/settings.h"
#include "predict/corrector.h"
#include "predict/indirect.h"
#include "predict/loop.h"
#include "trace/record.h"

enum prediction {
    PREDICTION_CORRECT,
    PREDICTION_LATE_TARGET, /* A direct target that only decode could supply. */
    PREDICTION_WRONG,
};

/* Circular: a call chain deeper than the stack overwrites the oldest addresses. */
struct return_stack {
    uint64_t *addresses;
    uint64_t capacity;
    uint64_t top;
};

struct branch_predictor {
    struct history history;
    struct tage tage;
    struct loop_predictor loops;
    struct corrector corrector;
    struct lru_table targets;
    struct indirect_predictor indirect;
    struct return_stack returns;
};

/* The caller checks the arena for exhaustion. */
void branch_predictor_init(struct branch_predictor *predictor, struct arena *arena,
                           const struct settings *settings);

/* Predicts a control transfer, learns that it went to `next_pc`, and tells how it did. */
enum prediction branch_predictor_follow(struct branch_predictor *predictor,
                                        const struct record *branch, uint64_t next_pc);

/* What TAGE-SC-L would take in hardware. */
unsigned branch_predictor_direction_bits(const struct branch_predictor *predictor);

#endif
