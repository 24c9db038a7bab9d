/* Counts instructions and pairs without timing: every head meets its tail, in program order. */
#ifndef FUSION_IDEAL_DECODER_H
#define FUSION_IDEAL_DECODER_H

#include "fusion/pair.h"
#include "trace/record.h"

enum {
    VERDICT_INDEX_BITS = 12
};

/* What the rules said of two encodings, as the counters that such neighbours add to. */
struct verdict {
    uint64_t encodings;
    uint32_t kind_counter;
    uint32_t rule_counter;
};

/* A set like the modes' own: one rule for all loads and one for all stores, alike but for that. */
struct plain_rules {
    int rules[2];       /* By unit. */
    int32_t span_bytes; /* Of a pair that is not contiguous; 0 if there are none. */
};

struct ideal_decoder {
    struct verdict verdicts[1 << VERDICT_INDEX_BITS];
    const struct rule_set *rules;
    const struct settings *settings;
    bool has_plain_rules;
    struct plain_rules plain;
    struct riscv_instruction head; /* The end of the last batch, if that could still pair. */
    bool has_head;
};

/* For a zeroed decoder. The rules and settings must outlive it. */
void ideal_decoder_init(struct ideal_decoder *decoder, const struct rule_set *rules,
                        const struct settings *settings);

void ideal_decoder_count(struct ideal_decoder *decoder, const struct record *records, size_t count,
                         uint64_t *counters);

#endif
