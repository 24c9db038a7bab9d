/*
 * The memory-dependence predictor. A load runs ahead of older stores with unknown addresses until
 * that goes wrong. From then on it waits for them, until waiting has been needless for a while.
 */
#ifndef PREDICT_DEPENDENCE_H
#define PREDICT_DEPENDENCE_H

#include "support/common.h"

enum {
    DEPENDENCE_NEEDLESS_WAITS = 15
};

struct dependence_predictor {
    uint8_t *waits_left;
    uint64_t index_mask;
};

static inline uint8_t *dependence_counter(const struct dependence_predictor *predictor, uint64_t pc)
{
    return &predictor->waits_left[(pc >> 1) & predictor->index_mask];
}

static inline bool dependence_is_predicted(const struct dependence_predictor *predictor,
                                           uint64_t pc)
{
    return *dependence_counter(predictor, pc) > 0;
}

static inline void dependence_train(struct dependence_predictor *predictor, uint64_t pc,
                                    bool met_a_store)
{
    uint8_t *counter = dependence_counter(predictor, pc);
    *counter = met_a_store ? DEPENDENCE_NEEDLESS_WAITS : *counter - (*counter > 0);
}

#endif
