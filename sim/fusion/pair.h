/* Whether two neighbouring instructions fuse, judged from their encodings alone. */
#ifndef FUSION_PAIR_H
#define FUSION_PAIR_H

#include "config/counters.h"
#include "config/settings.h"
#include "rules/rules.h"

/* A kind of pair is named by the counter that tallies it. */
enum pair_kind {
    PAIR_NONE = COUNTER_NONE,
    PAIR_SBR_CONTIGUOUS = COUNTER_PAIRS_SBR_CONTIGUOUS,
    PAIR_SBR_64B = COUNTER_PAIRS_SBR_64B,
    PAIR_DBR = COUNTER_PAIRS_DBR,
    PAIR_NON_CONSECUTIVE = COUNTER_PAIRS_NON_CONSECUTIVE,
    PAIR_IDIOM = COUNTER_PAIRS_IDIOM,
};

struct pairing {
    enum pair_kind kind;
    int rule; /* RULE_NONE for no pair, and for a predicted one. */
};

#define NO_PAIRING ((struct pairing){PAIR_NONE, RULE_NONE})

static inline enum counter counter_of_rule(int rule)
{
    return rule == RULE_NONE ? COUNTER_NONE : (enum counter)(COUNTER_FIRST_RULE + rule);
}

static inline bool is_plain_access(const struct riscv_instruction *instruction)
{
    return instruction->unit <= RISCV_UNIT_STORE;
}

/* For two accesses through one base register. No rule makes the cache's port any wider. */
static inline bool offsets_within_span(const struct riscv_instruction *head,
                                       const struct riscv_instruction *tail,
                                       const struct settings *settings)
{
    return accesses_span_bytes(head, tail) <= (int32_t)settings->pair_span_bytes;
}

static inline struct pairing classify_accesses(const struct riscv_instruction *head,
                                               const struct riscv_instruction *tail,
                                               const struct rule_set *rules,
                                               const struct settings *settings)
{
    if (head->unit != tail->unit || head->source1 != tail->source1 ||
        !offsets_within_span(head, tail, settings)) {
        return NO_PAIRING;
    }

    int rule = rules_match_same_base(rules, head, tail);
    enum pair_kind kind = accesses_are_contiguous(head, tail) ? PAIR_SBR_CONTIGUOUS : PAIR_SBR_64B;
    return rule == RULE_NONE ? NO_PAIRING : (struct pairing){kind, rule};
}

/* `head` is the instruction before `tail`. */
static inline struct pairing classify_neighbours(const struct riscv_instruction *head,
                                                 const struct riscv_instruction *tail,
                                                 const struct rule_set *rules,
                                                 const struct settings *settings)
{
    if (is_plain_access(head) && is_plain_access(tail)) {
        return classify_accesses(head, tail, rules, settings);
    }

    int rule = rules->idioms ? rules_match(rules, head, tail) : RULE_NONE;
    return rule == RULE_NONE ? NO_PAIRING : (struct pairing){PAIR_IDIOM, rule};
}

#endif
