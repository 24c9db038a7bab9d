#include "fusion/ideal_decoder.h"

#include "fusion/pair.h"

/* Only neighbours with the same key can pair, which one comparison tells. */
enum {
    NO_KEY = 0
};

static inline unsigned key_of(const struct riscv_instruction *access)
{
    return 1 + access->unit + 2U * access->source1;
}

/* Counts the pair, if it is one, and returns the key of the next head. */
static inline unsigned try_pair(const struct riscv_instruction *head,
                                const struct riscv_instruction *tail,
                                const struct settings *settings, uint64_t *counters)
{
    enum pair_kind kind = classify_same_base(head, tail, settings);
    counters[kind]++;
    return kind == PAIR_NONE ? key_of(tail) : NO_KEY;
}

void ideal_decoder_count(struct ideal_decoder *decoder, const struct settings *restrict settings,
                         const struct record *records, size_t count, uint64_t *restrict counters)
{
    const struct riscv_instruction *head = &decoder->head;
    unsigned head_key = decoder->has_head ? key_of(head) : NO_KEY;
    uint64_t accesses = 0;
    uint64_t stores = 0;

#pragma GCC unroll 4
    for (const struct record *record = records; record != records + count; record++) {
        const struct riscv_instruction *instruction = &record->instruction;
        if (!is_plain_access(instruction)) {
            head_key = NO_KEY;
            continue;
        }

        accesses++;
        stores += instruction->unit - RISCV_UNIT_LOAD;
        unsigned key = key_of(instruction);
        head_key = key == head_key ? try_pair(head, instruction, settings, counters) : key;
        head = instruction;
    }

    counters[COUNTER_INSTRUCTIONS] += count;
    counters[COUNTER_LOADS] += accesses - stores;
    counters[COUNTER_STORES] += stores;
    decoder->has_head = head_key != NO_KEY;
    decoder->head = *head;
}
