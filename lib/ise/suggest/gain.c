#include "ise/suggest/gain.h"

/* A modelling choice: only some cycles of latency are on a critical path. */
static const double slots_per_cycle = 0.5;

static bool has_other_source(const struct opportunity *pair)
{
    const struct riscv_instruction *head = &pair->head->instruction;
    const struct riscv_instruction *tail = &pair->tail->instruction;
    const uint8_t sources[] = {tail->source1, tail->source2, tail->source3};
    bool has_other = false;
    for (size_t index = 0; index < COUNT_OF(sources); index++) {
        has_other |= sources[index] != RISCV_ZERO && sources[index] != head->destination &&
                     !instruction_reads(head, sources[index]);
    }
    return has_other;
}

/* A fused pair waits for the sources of both halves, and both results arrive together. */
double slots_saved(const struct shape *shape, const struct rule *rule,
                   const struct opportunity *pair)
{
    if (rule->is_memory_pair) {
        return 1;
    }

    double head = shape->half_cycles[HALF_FIRST];
    double tail = shape->half_cycles[HALF_SECOND];
    double apart = rule->is_dependent ? head + tail : head > tail ? head : tail;
    double fused = rule->latency_cycles ? rule->latency_cycles : apart;
    bool waits = has_other_source(pair);

    double cycles = apart - fused;
    if (pair->is_result_needed) {
        cycles -= fused - head + waits;
    }
    /* A store's address and data issue separately. */
    if (!rule->is_dependent || (waits && pair->tail->instruction.unit != RISCV_UNIT_STORE)) {
        cycles -= fused - tail;
    }
    return 1 + slots_per_cycle * cycles;
}
