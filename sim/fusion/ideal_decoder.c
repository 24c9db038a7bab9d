/*
 * Matching a rule costs more than executing an instruction does. So plain rules are reduced to a
 * few comparisons, and for any others the verdicts are remembered.
 */
#include "fusion/ideal_decoder.h"

static bool takes_every_access(const struct rule *rule, enum riscv_unit unit)
{
    for (unsigned opcode = 0; opcode < RISCV_OPCODE_COUNT; opcode++) {
        bool is_taken =
            opcode_set_has(&rule->first, opcode) && opcode_set_has(&rule->second, opcode);
        if (riscv_opcodes[opcode].unit == unit && !is_taken) {
            return false;
        }
    }
    return true;
}

static bool find_plain_rules(const struct rule_set *set, const struct settings *settings,
                             struct plain_rules *plain)
{
    enum {
        WIDEST_CONTIGUOUS_BYTES = 16
    };
    if (set->idioms != 0 || __builtin_popcountll(set->memory_pairs) != 2) {
        return false;
    }

    plain->rules[RISCV_UNIT_LOAD] = __builtin_ctzll(set->memory_pairs);
    plain->rules[RISCV_UNIT_STORE] = __builtin_ctzll(set->memory_pairs & (set->memory_pairs - 1));
    const struct rule *loads = &set->rules[plain->rules[RISCV_UNIT_LOAD]];
    int32_t span_bytes = (int32_t)min_u64(loads->span_bytes, settings->pair_span_bytes);
    plain->span_bytes = loads->needs_contiguous ? 0 : span_bytes;

    for (enum riscv_unit unit = RISCV_UNIT_LOAD; unit <= RISCV_UNIT_STORE; unit++) {
        const struct rule *rule = &set->rules[plain->rules[unit]];
        if (!rule->is_simple || rule->needs_ascending || !takes_every_access(rule, unit) ||
            rule->needs_contiguous != loads->needs_contiguous ||
            rule->span_bytes != loads->span_bytes) {
            return false;
        }
    }
    return span_bytes >= WIDEST_CONTIGUOUS_BYTES;
}

void ideal_decoder_init(struct ideal_decoder *decoder, const struct rule_set *rules,
                        const struct settings *settings)
{
    decoder->rules = rules;
    decoder->settings = settings;
    decoder->has_plain_rules = find_plain_rules(rules, settings, &decoder->plain);
}

__attribute__((noinline)) static void judge(const struct ideal_decoder *decoder,
                                            const struct riscv_instruction *head,
                                            const struct riscv_instruction *tail,
                                            struct verdict *verdict)
{
    struct pairing pairing = classify_neighbours(head, tail, decoder->rules, decoder->settings);
    verdict->kind_counter = pairing.kind;
    verdict->rule_counter = counter_of_rule(pairing.rule);
}

/* Counts the pair, and tells whether it is one. */
static inline bool try_pair(struct ideal_decoder *decoder, const struct riscv_instruction *head,
                            const struct riscv_instruction *tail, uint64_t *counters)
{
    uint64_t encodings = (uint64_t)head->encoding << 32 | tail->encoding;
    uint64_t hash = encodings * UINT64_C(0x9e3779b97f4a7c15);
    struct verdict *verdict = &decoder->verdicts[hash >> (64 - VERDICT_INDEX_BITS)];
    if (UNLIKELY(verdict->encodings != encodings)) {
        verdict->encodings = encodings;
        judge(decoder, head, tail, verdict);
    }

    if (verdict->kind_counter == PAIR_NONE) {
        return false;
    }
    counters[verdict->kind_counter]++;
    counters[verdict->rule_counter]++;
    return true;
}

/* Only accesses with the same key can pair, which one comparison tells. */
enum {
    NO_KEY = UINT8_MAX
};

static inline unsigned key_of(const struct riscv_instruction *access)
{
    return access->unit + 2U * access->source1;
}

/* By unit. */
struct plain_tally {
    uint64_t contiguous[2];
    uint64_t near[2];
};

/* For accesses with one key. Counts the pair, and tells whether it is one. */
static inline bool try_plain_pair(const struct riscv_instruction *head,
                                  const struct riscv_instruction *tail, int32_t span_bytes,
                                  struct plain_tally *tally)
{
    if (head->destination == tail->source1) {
        return false;
    }
    if (accesses_are_contiguous(head, tail)) {
        tally->contiguous[tail->unit]++;
        return true;
    }

    int32_t distance = tail->immediate - head->immediate;
    if (distance + tail->access_bytes > span_bytes || head->access_bytes - distance > span_bytes) {
        return false;
    }
    tally->near[tail->unit]++;
    return true;
}

static void add_plain_tally(const struct plain_rules *plain, const struct plain_tally *tally,
                            uint64_t *counters)
{
    for (enum riscv_unit unit = RISCV_UNIT_LOAD; unit <= RISCV_UNIT_STORE; unit++) {
        counters[COUNTER_PAIRS_SBR_CONTIGUOUS] += tally->contiguous[unit];
        counters[COUNTER_PAIRS_SBR_64B] += tally->near[unit];
        counters[counter_of_rule(plain->rules[unit])] +=
            tally->contiguous[unit] + tally->near[unit];
    }
}

static void count_plain_pairs(struct ideal_decoder *restrict decoder, const struct record *records,
                              size_t count, uint64_t *restrict counters)
{
    const struct riscv_instruction *head = &decoder->head;
    unsigned head_key = decoder->has_head ? key_of(head) : NO_KEY;
    int32_t span_bytes = decoder->plain.span_bytes;
    struct plain_tally tally = {0};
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
        bool is_tail = key == head_key && try_plain_pair(head, instruction, span_bytes, &tally);
        head_key = is_tail ? NO_KEY : key;
        head = instruction;
    }

    add_plain_tally(&decoder->plain, &tally, counters);
    counters[COUNTER_LOADS] += accesses - stores;
    counters[COUNTER_STORES] += stores;
    decoder->has_head = head_key != NO_KEY;
    decoder->head = *head;
}

static void count_any_pairs(struct ideal_decoder *restrict decoder, const struct record *records,
                            size_t count, uint64_t *restrict counters)
{
    const struct rule_set *rules = decoder->rules;
    const struct riscv_instruction *head = &decoder->head;
    uint64_t open_rules = decoder->has_head ? rules->as_first[head->opcode] : 0;
    uint64_t by_unit[2] = {0};

#pragma GCC unroll 4
    for (const struct record *record = records; record != records + count; record++) {
        const struct riscv_instruction *instruction = &record->instruction;
        if (is_plain_access(instruction)) {
            by_unit[instruction->unit]++;
        }

        bool is_tail = (open_rules & rules->as_second[instruction->opcode]) != 0 &&
                       try_pair(decoder, head, instruction, counters);
        open_rules = is_tail ? 0 : rules->as_first[instruction->opcode];
        head = instruction;
    }

    counters[COUNTER_LOADS] += by_unit[RISCV_UNIT_LOAD];
    counters[COUNTER_STORES] += by_unit[RISCV_UNIT_STORE];
    decoder->has_head = open_rules != 0;
    decoder->head = *head;
}

void ideal_decoder_count(struct ideal_decoder *decoder, const struct record *records, size_t count,
                         uint64_t *counters)
{
    counters[COUNTER_INSTRUCTIONS] += count;
    if (decoder->has_plain_rules) {
        count_plain_pairs(decoder, records, count, counters);
    } else {
        count_any_pairs(decoder, records, count, counters);
    }
}
