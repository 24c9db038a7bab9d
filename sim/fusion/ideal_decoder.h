/* Counts instructions and pairs without timing: every head meets its tail, in program order. */
#ifndef FUSION_IDEAL_DECODER_H
#define FUSION_IDEAL_DECODER_H

#include "config/settings.h"
#include "trace/record.h"

/* Zeroed, it is ready. */
struct ideal_decoder {
    struct riscv_instruction head; /* The end of the last batch, if that could still pair. */
    bool has_head;
};

void ideal_decoder_count(struct ideal_decoder *decoder, const struct settings *settings,
                         const struct record *records, size_t count, uint64_t *counters);

#endif
