/*
 * Each factor is tried in turn. Its gain is the speed-up of one visit to the loop, counted in
 * operations with entry and remainder included, and its price is the code that it adds.
 */
#include "fuse/loop/factor.h"

#include <stdlib.h>

#include "fuse/loop/growth.h"
#include "fuse/loop/split.h"
#include "ir/target.h"

enum {
    LARGEST_FACTOR = 32,
    FACTOR_WITHOUT_MODEL = 4,
    REACH_BYTES = 2 * CACHE_LINE_BYTES,
    GUESSES = 3,
    LONGEST_ROUND = 136,    /* Instructions. Prefetchers tell accesses apart by low address bits. */
    ENTRY_INSTRUCTIONS = 8, /* To split a trip count that is known only at run time. */
    ENTRY_REGISTERS = 2,    /* For the end of the rounds, and for the remainder. */
    STEP_SLOTS = 2,         /* To test for a part of the remainder. */
    FEWEST_TRIPS = 4,       /* Unless they are a constant. */
    STEADY_ROUNDS = 8,      /* After so many, a remainder hardly disturbs a prefetcher. */
    MOST_SUMMED_LOADS = 16,
};

/* What a stream gains by moving two lines in a round: a prefetcher runs some rounds ahead. */
static const double reach_gain = 0.12;

/* What is assumed of a kind of loop. */
struct outlook {
    unsigned trips[GUESSES]; /* Equally likely, where the count is unknown. */
    double entry_slots;      /* Includes the risk that the new branches are mispredicted. */
    double price;            /* The gain that one more instruction must bring. */
};

static const struct outlook kernel_outlook = {{13, 100, 1000}, 5, 0.0001};
static const struct outlook nested_outlook = {{4, 16, 50}, 8, 0.002};
static const struct outlook ordinary_outlook = {{3, 10, 50}, 10, 0.005};

static bool has_constant_trips(const struct prospect *prospect)
{
    return prospect->trips != 0;
}

uint64_t factor_growth(const struct prospect *prospect, struct repetition repetition)
{
    uint64_t copies = repeat_added_copies(repetition, prospect->trips);
    return copies * prospect->slots.instructions +
           (has_constant_trips(prospect) ? 0 : ENTRY_INSTRUCTIONS + prospect->slots.steps);
}

static double slots_of_rest(const struct prospect *prospect, struct repetition repetition,
                            unsigned rest)
{
    if (rest == 0) {
        return 0;
    }
    if (has_constant_trips(prospect)) {
        return slots_of_round(&prospect->slots, rest);
    }
    if (repetition.loops_over_rest) {
        return STEP_SLOTS + rest * slots_of_round(&prospect->slots, 1);
    }

    double total = 0;
    for (unsigned count = 1; count < repetition.factor; count *= 2) {
        total += STEP_SLOTS + (rest & count ? slots_of_round(&prospect->slots, count) : 0);
    }
    return total;
}

/* From nothing at one line a round to `reach_gain` at two. A remainder breaks the stride. */
static double gain_by_reach(const struct prospect *prospect, unsigned factor, uint64_t trips)
{
    const struct streams *streams = prospect->slots.streams;
    double lines = 0;
    for (size_t index = 0; index < streams->count; index++) {
        uint64_t stride_bytes = llabs(streams->items[index].stride_bytes);
        uint64_t round_bytes =
            min_u64(max_u64(factor * stride_bytes, CACHE_LINE_BYTES), REACH_BYTES);
        lines += stride_bytes < CACHE_LINE_BYTES ? (double)round_bytes / CACHE_LINE_BYTES - 1 : 0;
    }
    bool is_steady = trips % factor == 0 || trips >= STEADY_ROUNDS * (uint64_t)factor;
    bool is_hungry = prospect->slots.chain == 0;
    return is_steady && is_hungry && lines > 0 ? reach_gain * lines / (double)streams->count : 0;
}

/* The operations saved, over the mean of those before and after. It nearly adds up like a log. */
static double gain_of_visit(const struct prospect *prospect, const struct outlook *outlook,
                            struct repetition repetition, uint64_t trips)
{
    uint64_t rounds = trips / repetition.factor;
    double before = (double)trips * slots_of_round(&prospect->slots, 1);
    double after = (double)rounds * slots_of_round(&prospect->slots, repetition.factor) +
                   slots_of_rest(prospect, repetition, trips % repetition.factor) +
                   (has_constant_trips(prospect) ? 0 : outlook->entry_slots);
    return 2 * (before - after) / (before + after) +
           gain_by_reach(prospect, repetition.factor, trips);
}

/* The trip count, if it is a constant or was measured; otherwise zero. */
static uint64_t known_trips(const struct prospect *prospect)
{
    if (has_constant_trips(prospect) || !prospect->frequencies->is_measured) {
        return prospect->trips;
    }
    return (uint64_t)frequency_trips(prospect->frequencies, prospect->loop->header);
}

static double gain_of(const struct prospect *prospect, const struct outlook *outlook,
                      struct repetition repetition)
{
    if (known_trips(prospect) != 0) {
        return gain_of_visit(prospect, outlook, repetition, known_trips(prospect));
    }
    double total = 0;
    for (size_t index = 0; index < GUESSES; index++) {
        uint64_t trips = min_u64(outlook->trips[index], prospect->most_trips);
        total += gain_of_visit(prospect, outlook, repetition, trips);
    }
    return total / GUESSES;
}

/* The back end turns a chain of integer sums into a tree, and then holds all its loads at once. */
static bool fits_registers(const struct prospect *prospect, unsigned factor)
{
    int loads = (int)(factor * prospect->slots.integer_loads);
    int spare = registers_available(REGISTERS_INTEGER) - prospect->demand.peak[REGISTERS_INTEGER];
    return !prospect->slots.carries_integer || (loads <= MOST_SUMMED_LOADS && loads <= spare);
}

/* A count that is known only at run time is split by a mask. Doubling is always worth a look. */
static bool is_candidate(const struct prospect *prospect, unsigned factor)
{
    const struct slots *slots = &prospect->slots;
    if (factor > prospect->most_trips ||
        !(has_constant_trips(prospect) || is_power_of_two(factor))) {
        return false;
    }
    return factor == 2 || (factor * slots->instructions + slots->steps < LONGEST_ROUND &&
                           fits_registers(prospect, factor));
}

/* Only a kernel runs long enough to pay for spilling what merely passes through it. */
static bool would_spill(const struct prospect *prospect)
{
    const struct demand *demand = &prospect->demand;
    int integers = demand->peak[REGISTERS_INTEGER];
    integers += has_constant_trips(prospect) ? 0 : ENTRY_REGISTERS;
    if (!growth_is_kernel(prospect->job, prospect->frequencies, prospect->loop)) {
        integers += demand->passing[REGISTERS_INTEGER] + (int)prospect->slots.streams->count;
    }
    return integers > registers_available(REGISTERS_INTEGER) ||
           demand->peak[REGISTERS_FLOAT] > registers_available(REGISTERS_FLOAT);
}

static caif_reason reason_against(const struct prospect *prospect)
{
    uint64_t trips = known_trips(prospect);
    if (!has_constant_trips(prospect) &&
        (trips != 0 ? trips : prospect->most_trips) < FEWEST_TRIPS) {
        return CAIF_REASON_LOOP_SHORT;
    }
    if (prospect->slots.has_barrier) {
        return CAIF_REASON_LOOP_NO_GAIN;
    }

    return would_spill(prospect) ? CAIF_REASON_LOOP_SPILLS : CAIF_REASON_NONE;
}

static caif_reason refusal_to_grow(const struct prospect *prospect, struct repetition repetition)
{
    return growth_refusal(prospect->job, prospect->frequencies, prospect->loop,
                          factor_growth(prospect, repetition));
}

static const struct outlook *outlook_for(const struct prospect *prospect)
{
    if (growth_is_kernel(prospect->job, prospect->frequencies, prospect->loop)) {
        return &kernel_outlook;
    }
    return prospect->loop->parent ? &nested_outlook : &ordinary_outlook;
}

/* The best repetition so far; or if there is none, why not. */
struct choice {
    struct repetition repetition;
    double profit;
    caif_reason reason;
};

static void consider(const struct prospect *prospect, const struct outlook *outlook,
                     struct repetition repetition, struct choice *best)
{
    double profit = gain_of(prospect, outlook, repetition) -
                    outlook->price * (double)factor_growth(prospect, repetition);
    if (profit <= best->profit) {
        return;
    }
    caif_reason refusal = refusal_to_grow(prospect, repetition);
    if (refusal == CAIF_REASON_NONE) {
        *best = (struct choice){repetition, profit, CAIF_REASON_NONE};
    } else if (best->reason != CAIF_REASON_NONE) {
        best->reason = refusal;
    }
}

static caif_reason choose_best(const struct prospect *prospect, struct repetition *repetition)
{
    const struct outlook *outlook = outlook_for(prospect);
    struct choice best = {.reason = CAIF_REASON_LOOP_NO_GAIN};
    for (unsigned factor = 2; factor <= LARGEST_FACTOR; factor++) {
        if (is_candidate(prospect, factor)) {
            consider(prospect, outlook, (struct repetition){factor, false}, &best);
            consider(prospect, outlook, (struct repetition){factor, true}, &best);
        }
    }
    *repetition = best.repetition;
    return best.reason;
}

caif_reason factor_choose(const struct prospect *prospect, struct repetition *repetition)
{
    const struct settings *settings = prospect->job->settings;
    if (prospect->most_trips < 2) {
        return CAIF_REASON_LOOP_SHORT;
    }
    if (settings->unroll_factor == 0 && settings->cost_model) {
        caif_reason reason = reason_against(prospect);
        return reason != CAIF_REASON_NONE ? reason : choose_best(prospect, repetition);
    }
    if (settings->unroll_factor == 1) {
        return CAIF_REASON_REQUESTED;
    }

    uint64_t factor = settings->unroll_factor ? settings->unroll_factor : FACTOR_WITHOUT_MODEL;
    repetition->factor = min_u64(factor, prospect->most_trips);
    repetition->loops_over_rest = !is_power_of_two(repetition->factor);
    return refusal_to_grow(prospect, *repetition);
}

/* Half of the spare registers are left for pairs. */
unsigned factor_lanes(const struct prospect *prospect)
{
    int spare = registers_available(REGISTERS_FLOAT) - prospect->demand.peak[REGISTERS_FLOAT];
    return spare > 0 ? min_u64(spare / 2, SPLIT_MOST_LANES) : 0;
}
