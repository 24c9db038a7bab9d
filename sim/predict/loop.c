#include "predict/loop.h"

#include "predict/counter.h"

enum {
    TAG_BITS = 10,
    TRIP_BITS = 10,
    CONFIDENCE_BITS = 4,
    AGE_BITS = 4,
    CHOOSER_BITS = 7,
    MOST_TRIPS = (1 << TRIP_BITS) - 1,
    MOST_CONFIDENCE = (1 << CONFIDENCE_BITS) - 1,
    MOST_AGE = (1 << AGE_BITS) - 1,
    FIRST_AGE = 7,
    FEWEST_TRIPS = 3,       /* TAGE does better on anything shorter. */
    CONVINCING_TRIPS = 128, /* A long loop need not repeat as often to be believed. */
};

static struct loop_entry *set_of(struct loop_predictor *predictor, uint64_t pc)
{
    return predictor->sets[(pc >> 1 ^ pc >> 4) % LOOP_SETS];
}

static uint16_t tag_of(uint64_t pc)
{
    return (pc >> 1 ^ pc >> (1 + TAG_BITS)) % (1 << TAG_BITS);
}

struct loop_lookup loop_predict(struct loop_predictor *predictor, uint64_t pc)
{
    struct loop_entry *set = set_of(predictor, pc);
    for (struct loop_entry *entry = set; entry != set + LOOP_WAYS; entry++) {
        if (entry->tag == tag_of(pc)) {
            bool is_confident = entry->confidence == MOST_CONFIDENCE ||
                                entry->confidence * entry->trips > CONVINCING_TRIPS;
            bool exits = entry->trips_so_far + 1 == entry->trips;
            return (struct loop_lookup){
                .entry = entry,
                .is_confident = is_confident,
                .is_trusted = is_confident && predictor->beats_tage >= 0,
                .taken = entry->body_taken != exits,
            };
        }
    }
    return (struct loop_lookup){0};
}

/* What TAGE got wrong is taken to be an exit, so the body goes the other way. */
static void try_to_allocate(struct loop_predictor *predictor, uint64_t pc, bool taken)
{
    struct loop_entry *entry = &set_of(predictor, pc)[predictor->next_victim++ % LOOP_WAYS];
    if (entry->age > 0) {
        entry->age--;
    } else {
        *entry = (struct loop_entry){.tag = tag_of(pc), .age = FIRST_AGE, .body_taken = !taken};
    }
}

static void forget(struct loop_entry *entry)
{
    entry->trips = 0;
    entry->confidence = 0;
    entry->age = 0;
}

static void finish_run(struct loop_entry *entry)
{
    if (entry->trips_so_far < FEWEST_TRIPS) {
        entry->body_taken = !entry->body_taken;
        forget(entry);
    } else if (entry->trips_so_far == entry->trips) {
        entry->confidence += entry->confidence < MOST_CONFIDENCE;
    } else {
        entry->trips = entry->trips_so_far;
        entry->confidence = 0;
    }
    entry->trips_so_far = 0;
}

static void count_trip(struct loop_entry *entry, bool taken)
{
    entry->trips_so_far = (entry->trips_so_far + 1) & MOST_TRIPS;
    if (taken != entry->body_taken) {
        finish_run(entry);
    }
}

void loop_update(struct loop_predictor *predictor, uint64_t pc, struct loop_lookup lookup,
                 bool taken, bool tage_correct)
{
    struct loop_entry *entry = lookup.entry;
    if (!entry) {
        if (!tage_correct) {
            try_to_allocate(predictor, pc, taken);
        }
        return;
    }

    bool correct = lookup.taken == taken;
    if (lookup.is_confident && correct != tage_correct) {
        counter_step(&predictor->beats_tage, correct, CHOOSER_BITS);
        entry->age += entry->age < MOST_AGE;
    }
    if (lookup.is_confident && !correct) {
        forget(entry);
    }
    count_trip(entry, taken);
}

unsigned loop_storage_bits(void)
{
    unsigned entry_bits = TAG_BITS + 2 * TRIP_BITS + CONFIDENCE_BITS + AGE_BITS + 1;
    return LOOP_SETS * LOOP_WAYS * entry_bits + CHOOSER_BITS + 2;
}
