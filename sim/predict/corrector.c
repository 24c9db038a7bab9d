#include "predict/corrector.h"

#include <stdlib.h>
#include <string.h>

#include "predict/counter.h"

enum {
    COUNTER_BITS = 6,
    BACKWARD_HISTORY_BITS = 40,
    LOCAL_HISTORY_BITS = 11,
    LONG_LOCAL_HISTORY_BITS = 16,
    ITERATION_HISTORY_BITS = 10,
    ITERATION_BITS = 8,
    THRESHOLD_BITS = 12,
    ADJUSTMENT_BITS = 8,
    CHOOSER_BITS = 7,
    THRESHOLD_SCALE = 8,
    FIRST_THRESHOLD = 35,
    BIAS_TABLES = 3,
    HIGH_CONFIDENCE = 7,
    MEDIUM_CONFIDENCE = 5,
};

/* In the order of the keys in gather_keys. */
static const uint16_t table_sizes[CORRECTOR_TABLES] = {
    256,  256, 256, /* Bias. */
    1024, 512, 512, /* Global. */
    1024, 512,      /* Path. */
    1024, 512, 512, /* Local. */
    512,  512,      /* Long local. */
    512,  512, 512, /* Iteration. */
};

/* The bias tables keep TAGE's proposal in the lowest bit of their index. */
static const lanes proposal_lanes = {1, 1, 1, 0, 0, 0, 0, 0};

void corrector_init(struct corrector *corrector)
{
    memset(corrector, 0, sizeof *corrector);
    corrector->threshold = FIRST_THRESHOLD * THRESHOLD_SCALE;

    /* At first the corrector agrees with TAGE, and its other tables cancel out. */
    unsigned start = 0;
    for (unsigned table = 0; table < CORRECTOR_TABLES; start += table_sizes[table++]) {
        corrector->starts.tables[table] = start;
        corrector->index_masks.tables[table] = table_sizes[table] - 1;

        int lean = table < BIAS_TABLES ? 7 : 0;
        for (unsigned index = 0; index < table_sizes[table]; index++) {
            corrector->counters[start + index] = (int8_t)(index % 2 == 1 ? lean : -1 - lean);
        }
    }
}

static uint16_t low_bits(uint64_t value, unsigned count)
{
    value &= (UINT64_C(1) << count) - 1;
    return value ^ value >> 16 ^ value >> 32;
}

static unsigned site_of(uint64_t pc)
{
    return pc >> 1 ^ pc >> 7;
}

static union per_corrector_table gather_keys(const struct corrector *corrector, uint64_t pc,
                                             uint32_t path, const struct tage_lookup *tage)
{
    uint64_t global = corrector->backward_history;
    uint16_t local = corrector->local_histories[site_of(pc) % LOCAL_HISTORIES];
    uint16_t long_local = corrector->long_local_histories[site_of(pc) % LONG_LOCAL_HISTORIES];
    uint16_t outer = corrector->iteration_histories[corrector->iteration % ITERATION_HISTORIES];

    bool is_doubtful = tage->strength == 1 && tage->provider_taken != tage->alternate_taken;
    uint16_t provider =
        (tage->provider + 1) / 4 << 4 | tage->strength << 1 | (tage->alternate != NO_TABLE);

    return (union per_corrector_table){
        .groups = {
            {is_doubtful, tage->strength == HIGH_CONFIDENCE, provider,
             low_bits(global, BACKWARD_HISTORY_BITS), low_bits(global, 24), low_bits(global, 10),
             low_bits(path, 25), low_bits(path, 12)},
            {low_bits(local, LOCAL_HISTORY_BITS), low_bits(local, 6), low_bits(local, 3),
             long_local, low_bits(long_local, 8), corrector->iteration,
             low_bits(outer, ITERATION_HISTORY_BITS), low_bits(outer, 4)},
        }};
}

static void find_slots(const struct corrector *corrector, uint64_t pc, bool proposal,
                       const union per_corrector_table *keys, union per_corrector_table *slots)
{
    static const union per_corrector_table multipliers = {
        .tables = {0x9e37, 0x85eb, 0xc2b3, 0x27d5, 0x1657, 0xb55b, 0xd3a3, 0xfd71, 0x7feb, 0x846d,
                   0x2c1b, 0x297b, 0xa813, 0x5bd1, 0xcc9f, 0x1b87}};
    uint16_t address = pc >> 1 ^ pc >> 14;

    for (unsigned group = 0; group < CORRECTOR_GROUPS; group++) {
        lanes mixed = ((keys->groups[group] * multipliers.groups[group]) ^ address) *
                      multipliers.groups[group];
        lanes indices = mixed >> 6 & corrector->index_masks.groups[group];
        if (group == 0) {
            indices = (indices & ~proposal_lanes) | (proposal_lanes * (uint16_t)proposal);
        }
        slots->groups[group] = indices + corrector->starts.groups[group];
    }
}

/* A faint sum overrules a confident TAGE only if doing so has paid before. */
static void arbitrate(struct corrector *corrector, int tage_strength, bool proposal,
                      struct corrector_lookup *lookup)
{
    int magnitude = abs(lookup->sum);
    bool is_high = tage_strength == HIGH_CONFIDENCE;

    if (is_high && magnitude < lookup->threshold / 4) {
        lookup->taken = proposal;
    } else if (is_high ? magnitude < lookup->threshold / 2
                       : tage_strength == MEDIUM_CONFIDENCE && magnitude < lookup->threshold / 4) {
        lookup->chooser = &corrector->beats_confident_tage[is_high];
        lookup->taken = *lookup->chooser >= 0 ? !proposal : proposal;
    }
}

void corrector_predict(struct corrector *corrector, uint64_t pc, uint32_t path,
                       const struct tage_lookup *tage, struct corrector_lookup *lookup)
{
    bool proposal = tage->taken;
    union per_corrector_table keys = gather_keys(corrector, pc, path, tage);
    find_slots(corrector, pc, proposal, &keys, &lookup->slots);

    int total = 0;
#pragma GCC unroll 16
    for (unsigned table = 0; table < CORRECTOR_TABLES; table++) {
        total += corrector->counters[lookup->slots.tables[table]];
    }

    /* Each counter c stands for 2c + 1, so that neither direction is favoured. */
    lookup->sum = 2 * total + CORRECTOR_TABLES;
    lookup->threshold = corrector->threshold / THRESHOLD_SCALE +
                        corrector->threshold_adjustments[site_of(pc) % THRESHOLD_ADJUSTMENTS];
    lookup->taken = lookup->sum >= 0;
    lookup->chooser = NULL;
    if (lookup->taken != proposal) {
        arbitrate(corrector, tage->strength, proposal, lookup);
    }
}

/* The threshold settles where mistakes and faint successes train equally often. */
static void train(struct corrector *corrector, uint64_t pc, const struct corrector_lookup *lookup,
                  bool taken, bool was_wrong)
{
    corrector->threshold =
        (int16_t)counter_stepped(corrector->threshold, was_wrong, THRESHOLD_BITS);
    counter_step(&corrector->threshold_adjustments[site_of(pc) % THRESHOLD_ADJUSTMENTS], was_wrong,
                 ADJUSTMENT_BITS);
    for (unsigned table = 0; table < CORRECTOR_TABLES; table++) {
        counter_step(&corrector->counters[lookup->slots.tables[table]], taken, COUNTER_BITS);
    }
}

static void shift_in(uint16_t *history, bool taken)
{
    *history = *history << 1 | taken;
}

void corrector_update(struct corrector *corrector, uint64_t pc,
                      const struct corrector_lookup *lookup, bool taken, bool is_backward)
{
    bool was_wrong = (lookup->sum >= 0) != taken;
    if (lookup->chooser) {
        counter_step(lookup->chooser, !was_wrong, CHOOSER_BITS);
    }
    if (was_wrong || abs(lookup->sum) < lookup->threshold) {
        train(corrector, pc, lookup, taken, was_wrong);
    }

    corrector->backward_history = corrector->backward_history << 1 | (taken && is_backward);
    shift_in(&corrector->local_histories[site_of(pc) % LOCAL_HISTORIES], taken);
    shift_in(&corrector->long_local_histories[site_of(pc) % LONG_LOCAL_HISTORIES], taken);
    shift_in(&corrector->iteration_histories[corrector->iteration % ITERATION_HISTORIES], taken);
    if (is_backward) {
        corrector->iteration =
            taken ? corrector->iteration + (corrector->iteration < UINT8_MAX) : 0;
    }
}

unsigned corrector_storage_bits(const struct corrector *corrector)
{
    return COUNT_OF(corrector->counters) * COUNTER_BITS + BACKWARD_HISTORY_BITS +
           COUNT_OF(corrector->local_histories) * LOCAL_HISTORY_BITS +
           COUNT_OF(corrector->long_local_histories) * LONG_LOCAL_HISTORY_BITS +
           COUNT_OF(corrector->iteration_histories) * ITERATION_HISTORY_BITS + ITERATION_BITS +
           THRESHOLD_BITS + COUNT_OF(corrector->threshold_adjustments) * ADJUSTMENT_BITS +
           COUNT_OF(corrector->beats_confident_tage) * CHOOSER_BITS;
}
