#include "fusion/ideal_decoder.h"

#include "fusion/pair.h"

/* Counts a run of loads and stores, and returns the first record after it. */
static inline const struct record *count_run(const struct riscv_instruction **head,
                                             const struct settings *settings,
                                             const struct record *record, const struct record *end,
                                             uint64_t *counters)
{
    for (; record != end && is_plain_access(&record->instruction); record++) {
        const struct riscv_instruction *instruction = &record->instruction;
        counters[instruction->unit == RISCV_UNIT_LOAD ? COUNTER_LOADS : COUNTER_STORES]++;

        enum pair_kind kind = *head ? classify_neighbours(*head, instruction, settings) : PAIR_NONE;
        if (kind == PAIR_NONE) {
            *head = instruction;
        } else {
            *head = NULL;
            counters[kind]++;
        }
    }
    return record;
}

void ideal_decoder_count(struct ideal_decoder *decoder, const struct settings *restrict settings,
                         const struct record *records, size_t count, uint64_t *restrict counters)
{
    const struct record *end = records + count;
    const struct riscv_instruction *head = decoder->has_head ? &decoder->head : NULL;

    for (const struct record *record = records;
         (record = count_run(&head, settings, record, end, counters)) != end;) {
        head = NULL;
        do {
            record++;
        } while (record != end && !is_plain_access(&record->instruction));
    }

    counters[COUNTER_INSTRUCTIONS] += count;
    decoder->has_head = head != NULL;
    if (head) {
        decoder->head = *head;
    }
}
