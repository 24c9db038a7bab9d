#include "fusion/ideal_decoder.h"

#include "fusion/pair.h"

void ideal_decoder_count(struct ideal_decoder *decoder, const struct settings *settings,
                         const struct record *records, size_t count, uint64_t *counters)
{
    const struct riscv_instruction *head = decoder->has_head ? &decoder->head : NULL;

    for (const struct record *record = records; record != records + count; record++) {
        const struct riscv_instruction *instruction = &record->instruction;
        if (!is_plain_access(instruction)) {
            head = NULL;
            continue;
        }

        enum pair_kind kind = head ? classify_neighbours(head, instruction, settings) : PAIR_NONE;
        counters[instruction->unit == RISCV_UNIT_LOAD ? COUNTER_LOADS : COUNTER_STORES]++;
        counters[kind]++;
        head = kind == PAIR_NONE ? instruction : NULL;
    }

    counters[COUNTER_INSTRUCTIONS] += count;
    decoder->has_head = head != NULL;
    if (head) {
        decoder->head = *head;
    }
}
