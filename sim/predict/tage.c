#include "predict/tage.h"

#include <string.h>

#include "predict/counter.h"

enum {
    COUNTER_BITS = 3,
    COUNTER_MASK = (1 << COUNTER_BITS) - 1,
    COUNTER_BIAS = 1 << (COUNTER_BITS - 1),
    USEFUL = 1 << COUNTER_BITS,
    TAG_SHIFT = COUNTER_BITS + 1,
    STRONGEST = 7,
    TRUST_BITS = 5,
    ALLOCATIONS_PER_MISPREDICTION = 2,
    PRESSURE_BITS = 10,
    PRESSURE_LIMIT = 1 << PRESSURE_BITS,
};

static const lanes lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};
static const lanes lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};

static int entry_counter(uint16_t entry)
{
    return (entry & COUNTER_MASK) - COUNTER_BIAS;
}

static void set_counter(uint16_t *entry, int counter)
{
    *entry = (*entry & ~COUNTER_MASK) | (counter + COUNTER_BIAS);
}

void tage_init(struct tage *tage)
{
    memset(tage, 0, sizeof *tage);
    tage->random = 1;
    for (unsigned slot = 0; slot < TAGGED_ENTRIES; slot++) {
        set_counter(&tage->tagged[slot], 0);
    }

    for (unsigned table = 0; table < TABLE_COUNT; table++) {
        struct table_hashes *hashes = &tage->hashes[table / LANES];
        unsigned lane = table % LANES;
        unsigned length = history_lengths[table];
        uint32_t path_mask = (1U << min_u64(length, PATH_BITS)) - 1;
        bool second_way = table > 0 && history_lengths[table - 1] == length;

        hashes->multiplier[lane] = (0x9e37 * (table + 1) + 0x3c6e) | 1;
        hashes->low_path_mask[lane] = path_mask;
        hashes->high_path_mask[lane] = path_mask >> 16;
        hashes->second_way_mask[lane] = second_way ? UINT16_MAX : 0;
    }
}

/* The bank of each table in a group: consecutive ones of its pool, wrapping around. */
static inline lanes group_banks(unsigned group, uint32_t selector)
{
    uint16_t pool_size = group == 0 ? SHORT_BANKS : LONG_BANKS;
    uint16_t pool_start = group == 0 ? 0 : SHORT_BANKS;
    uint16_t first = (selector + group * LANES) % pool_size;

    lanes banks = lane_numbers + first;
    return banks - ((lanes)(banks >= pool_size) & pool_size) + pool_start;
}

static inline void hash_group(const struct tage *tage, const struct history *history, uint64_t pc,
                              unsigned group, struct tage_lookup *lookup)
{
    const struct table_hashes *hashes = &tage->hashes[group];
    const struct history_group *folds = &history->groups[group];
    uint16_t address = pc >> 1 ^ pc >> 14;

    lanes tags = folds->tag.value ^ (folds->narrow_tag.value << 1) ^ address;
    tags &= (uint16_t)((1U << group_tag_bits(group)) - 1);

    lanes path = (hashes->low_path_mask & (uint16_t)history->path) ^
                 (hashes->high_path_mask & (uint16_t)(history->path >> 16));
    lanes mixed = ((path * hashes->multiplier) ^ address) * hashes->multiplier;
    lanes indices = (mixed >> (16 - INDEX_BITS)) ^ folds->index.value;
    indices = (indices ^ (tags & hashes->second_way_mask)) & ((1 << INDEX_BITS) - 1);

    /* Only path bits that every table of the pool sees may pick its banks. */
    uint32_t shared_path = group == 0 ? history->path % (1U << history_lengths[0]) : history->path;
    lookup->slots.groups[group] = group_banks(group, address ^ shared_path) << INDEX_BITS | indices;
    lookup->tags.groups[group] = tags;
}

/* A bit for each table of the group whose entry carries the tag. */
static inline uint32_t match_group(const struct tage *tage, const struct tage_lookup *lookup,
                                   unsigned group)
{
    const uint16_t *slots = &lookup->slots.tables[(size_t)group * LANES];
    const uint16_t *tagged = tage->tagged;
    lanes entries = {tagged[slots[0]], tagged[slots[1]], tagged[slots[2]], tagged[slots[3]],
                     tagged[slots[4]], tagged[slots[5]], tagged[slots[6]], tagged[slots[7]]};
    lanes matches = (lanes)(entries >> TAG_SHIFT == lookup->tags.groups[group]) & lane_bits;

    /* The lanes hold distinct bits, and the multiplication sums four of them into the top. */
    uint64_t halves[2];
    memcpy(halves, &matches, sizeof halves);
    return (halves[0] | halves[1]) * UINT64_C(0x0001000100010001) >> 48;
}

static int take_longest(uint32_t *matches)
{
    if (*matches == 0) {
        return NO_TABLE;
    }
    int table = 31 - __builtin_clz(*matches);
    *matches ^= 1U << table;
    return table;
}

static int table_counter(const struct tage *tage, const struct tage_lookup *lookup, int table)
{
    if (table != NO_TABLE) {
        return entry_counter(tage->tagged[lookup->slots.tables[table]]);
    }

    /* The bimodal table, scaled so that "strong" means the same as in a tagged one. */
    bool strong = tage->bimodal_strong[lookup->bimodal_slot / BIMODAL_PER_HYSTERESIS];
    int magnitude = strong ? COUNTER_BIAS - 1 : 0;
    return tage->bimodal_direction[lookup->bimodal_slot] ? magnitude : -1 - magnitude;
}

static unsigned trust_slot(const struct tage_lookup *lookup)
{
    unsigned length_class = lookup->provider * (TRUST_COUNTERS / 2) / TABLE_COUNT;
    return 2 * length_class + lookup->alternate_confident;
}

static bool provider_is_fresh(const struct tage_lookup *lookup)
{
    return lookup->provider != NO_TABLE && lookup->strength == 1;
}

void tage_predict(const struct tage *tage, const struct history *history, uint64_t pc,
                  struct tage_lookup *lookup)
{
    uint32_t matches = 0;
#pragma GCC unroll 3
    for (unsigned group = 0; group < TABLE_GROUPS; group++) {
        hash_group(tage, history, pc, group, lookup);
        matches |= match_group(tage, lookup, group) << (group * LANES);
    }
    lookup->bimodal_slot = (pc >> 1 ^ pc >> 14) % BIMODAL_ENTRIES;
    lookup->provider = take_longest(&matches);
    lookup->alternate = take_longest(&matches);

    int provider = table_counter(tage, lookup, lookup->provider);
    int alternate = table_counter(tage, lookup, lookup->alternate);
    lookup->strength = counter_strength(provider);
    lookup->provider_taken = provider >= 0;
    lookup->alternate_taken = alternate >= 0;
    lookup->alternate_confident = counter_strength(alternate) > 1;

    bool defers = provider_is_fresh(lookup) && tage->trust_alternate[trust_slot(lookup)] >= 0;
    lookup->taken = defers ? lookup->alternate_taken : lookup->provider_taken;
}

/* An entry gives way only when it is neither useful nor confident; otherwise it weakens. */
static bool try_to_replace(uint16_t *entry, uint16_t tag, bool taken)
{
    int counter = entry_counter(*entry);
    if (counter_strength(counter) > 3) {
        set_counter(entry, counter_stepped(counter, counter < 0, COUNTER_BITS));
        return false;
    }
    *entry = tag << TAG_SHIFT;
    set_counter(entry, taken ? 0 : -1);
    return true;
}

/* When useful entries keep blocking new ones, all must prove their use again. */
static void note_pressure(struct tage *tage, int blocked, int allocated)
{
    tage->allocation_pressure += blocked - 2 * allocated;
    if (tage->allocation_pressure < 0) {
        tage->allocation_pressure = 0;
    } else if (tage->allocation_pressure >= PRESSURE_LIMIT) {
        tage->allocation_pressure = 0;
        for (unsigned slot = 0; slot < TAGGED_ENTRIES; slot++) {
            tage->tagged[slot] &= ~USEFUL;
        }
    }
}

/* The first table whose history is longer than that of `table`. */
static int next_length(int table)
{
    bool has_twin = table != NO_TABLE && table + 1 < TABLE_COUNT &&
                    history_lengths[table + 1] == history_lengths[table];
    return table + 1 + has_twin;
}

static void allocate(struct tage *tage, const struct tage_lookup *lookup, bool taken)
{
    /* Starting a table or two later at random keeps two branches from evicting each other. */
    uint32_t random = next_random(&tage->random);
    int table = next_length(lookup->provider) + (random % 4 == 0) + (random % 32 >= 24);

    int blocked = 0;
    int allocated = 0;
    while (table < TABLE_COUNT && allocated < ALLOCATIONS_PER_MISPREDICTION) {
        uint16_t *entry = &tage->tagged[lookup->slots.tables[table]];
        if (*entry & USEFUL) {
            blocked++;
        } else if (try_to_replace(entry, lookup->tags.tables[table], taken)) {
            allocated++;
            table = next_length(table);
        }
        table++;
    }
    note_pressure(tage, blocked, allocated);
}

static void train_bimodal(struct tage *tage, unsigned slot, bool taken)
{
    bool *strong = &tage->bimodal_strong[slot / BIMODAL_PER_HYSTERESIS];
    bool agreed = tage->bimodal_direction[slot] == taken;
    if (!agreed && !*strong) {
        tage->bimodal_direction[slot] = taken;
    }
    *strong = agreed;
}

static void train_table(struct tage *tage, const struct tage_lookup *lookup, int table, bool taken)
{
    if (table == NO_TABLE) {
        train_bimodal(tage, lookup->bimodal_slot, taken);
    } else {
        uint16_t *entry = &tage->tagged[lookup->slots.tables[table]];
        set_counter(entry, counter_stepped(entry_counter(*entry), taken, COUNTER_BITS));
    }
}

/* An entry is useful when it is right where the next match is wrong. */
static void judge_provider(struct tage *tage, const struct tage_lookup *lookup, bool taken)
{
    uint16_t *entry = &tage->tagged[lookup->slots.tables[lookup->provider]];
    bool is_redundant =
        lookup->alternate != NO_TABLE && lookup->alternate_taken == taken &&
        counter_strength(table_counter(tage, lookup, lookup->alternate)) == STRONGEST;

    if (lookup->provider_taken == taken && lookup->alternate_taken != taken) {
        *entry |= USEFUL;
    } else if (counter_strength(entry_counter(*entry)) == 1 ||
               (lookup->provider_taken == taken && is_redundant)) {
        *entry &= ~USEFUL;
    }
}

void tage_update(struct tage *tage, const struct tage_lookup *lookup, bool taken,
                 bool final_correct)
{
    bool needs_longer_history = lookup->taken != taken;

    if (provider_is_fresh(lookup)) {
        if (lookup->provider_taken != lookup->alternate_taken) {
            counter_step(&tage->trust_alternate[trust_slot(lookup)],
                         lookup->alternate_taken == taken, TRUST_BITS);
        }
        if (lookup->provider_taken == taken) {
            needs_longer_history = false;
        } else {
            train_table(tage, lookup, lookup->alternate, taken);
        }
    }

    train_table(tage, lookup, lookup->provider, taken);
    if (lookup->provider != NO_TABLE) {
        judge_provider(tage, lookup, taken);
    }

    /* A branch that another component already gets right rarely deserves new entries. */
    if (needs_longer_history && (!final_correct || next_random(&tage->random) % 32 == 0)) {
        allocate(tage, lookup, taken);
    }
}

unsigned tage_storage_bits(void)
{
    unsigned tag_bits = (SHORT_BANKS * SHORT_TAG_BITS + LONG_BANKS * LONG_TAG_BITS) << INDEX_BITS;
    unsigned bimodal_bits = BIMODAL_ENTRIES + BIMODAL_ENTRIES / BIMODAL_PER_HYSTERESIS;
    return tag_bits + TAGGED_ENTRIES * TAG_SHIFT + bimodal_bits + TRUST_COUNTERS * TRUST_BITS +
           PRESSURE_BITS + LONGEST_HISTORY_BITS + PATH_BITS;
}
