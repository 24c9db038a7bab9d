/* Whether two neighbouring instructions fuse, judged from their encodings alone. */
#ifndef FUSION_PAIR_H
#define FUSION_PAIR_H

#include "config/settings.h"
#include "report/counters.h"
#include "riscv/instruction.h"

/* A kind of pair is named by the counter that tallies it. */
enum pair_kind {
    PAIR_NONE = COUNTER_NONE,
    PAIR_SBR_CONTIGUOUS = COUNTER_PAIRS_SBR_CONTIGUOUS,
    PAIR_SBR_64B = COUNTER_PAIRS_SBR_64B,
};

static inline bool is_plain_access(const struct riscv_instruction *instruction)
{
    return instruction->unit <= RISCV_UNIT_STORE;
}

/* `tail` is a plain load or store, and `head` is the instruction before it. */
static inline enum pair_kind classify_neighbours(const struct riscv_instruction *head,
                                                 const struct riscv_instruction *tail,
                                                 const struct settings *settings)
{
    if (head->unit != tail->unit || head->source1 != tail->source1 ||
        head->destination == tail->source1 || settings->fusion == FUSION_NONE) {
        return PAIR_NONE;
    }

    int32_t head_end = head->immediate + head->access_bytes;
    int32_t tail_end = tail->immediate + tail->access_bytes;
    if (head_end == tail->immediate || tail_end == head->immediate) {
        return PAIR_SBR_CONTIGUOUS;
    }

    int32_t limit = (int32_t)settings->pair_span_bytes;
    bool within_span = tail_end - head->immediate <= limit && head_end - tail->immediate <= limit;
    return within_span && settings->fusion >= FUSION_CONS_SBR64 ? PAIR_SBR_64B : PAIR_NONE;
}

#endif
