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
    PAIR_DBR = COUNTER_PAIRS_DBR,
    PAIR_NON_CONSECUTIVE = COUNTER_PAIRS_NON_CONSECUTIVE,
};

static inline bool is_plain_access(const struct riscv_instruction *instruction)
{
    return instruction->unit <= RISCV_UNIT_STORE;
}

/* For two accesses through one base register. */
static inline bool offsets_within_span(const struct riscv_instruction *head,
                                       const struct riscv_instruction *tail,
                                       const struct settings *settings)
{
    int32_t limit = (int32_t)settings->pair_span_bytes;
    return tail->immediate + tail->access_bytes - head->immediate <= limit &&
           head->immediate + head->access_bytes - tail->immediate <= limit;
}

/* For two neighbouring loads, or two neighbouring stores, that name one base register. */
static inline enum pair_kind classify_same_base(const struct riscv_instruction *head,
                                                const struct riscv_instruction *tail,
                                                const struct settings *settings)
{
    if (head->destination == tail->source1 || settings->fusion == FUSION_NONE) {
        return PAIR_NONE;
    }

    if (head->immediate + head->access_bytes == tail->immediate ||
        tail->immediate + tail->access_bytes == head->immediate) {
        return PAIR_SBR_CONTIGUOUS;
    }
    bool is_near =
        settings->fusion >= FUSION_CONS_SBR64 && offsets_within_span(head, tail, settings);
    return is_near ? PAIR_SBR_64B : PAIR_NONE;
}

/* `tail` is a plain load or store, and `head` is the instruction before it. */
static inline enum pair_kind classify_neighbours(const struct riscv_instruction *head,
                                                 const struct riscv_instruction *tail,
                                                 const struct settings *settings)
{
    bool alike = head->unit == tail->unit && head->source1 == tail->source1;
    return alike ? classify_same_base(head, tail, settings) : PAIR_NONE;
}

#endif
