#include "predict/indirect.h"

#include "predict/counter.h"

enum {
    INDIRECT_TABLES = 8,
    MOST_CONFIDENCE = 3,
    NO_MATCH = -1
};

/* The direction predictor's folds that it borrows: 6, 12, 26, 37, 54, 112, 232 and 482 bits. */
static const uint8_t borrowed_folds[INDIRECT_TABLES] = {0, 2, 4, 6, 8, 12, 16, 18};

struct indirect_lookup {
    struct indirect_entry *entries[INDIRECT_TABLES];
    uint16_t tags[INDIRECT_TABLES];
    int provider;
    int alternate;
};

void indirect_init(struct indirect_predictor *predictor, struct arena *arena,
                   uint64_t entries_per_table)
{
    predictor->entries =
        ARENA_NEW(arena, struct indirect_entry, INDIRECT_TABLES * entries_per_table);
    predictor->entries_per_table = entries_per_table;
}

static void look_up(const struct indirect_predictor *predictor, const struct history *history,
                    uint64_t pc, struct indirect_lookup *lookup)
{
    lookup->provider = NO_MATCH;
    lookup->alternate = NO_MATCH;

    for (int table = 0; table < INDIRECT_TABLES; table++) {
        const struct history_group *folds = &history->groups[borrowed_folds[table] / LANES];
        unsigned lane = borrowed_folds[table] % LANES;
        uint64_t index =
            folds->index.value[lane] ^ folds->tag.value[lane] >> 2 ^ pc >> 1 ^ pc >> (4 + table);
        struct indirect_entry *entry =
            &predictor->entries[table * predictor->entries_per_table +
                                (index & (predictor->entries_per_table - 1))];

        lookup->entries[table] = entry;
        lookup->tags[table] = (folds->tag.value[lane] ^ folds->narrow_tag.value[lane] << 1 ^
                               folds->index.value[lane] << 2 ^ pc >> 1) %
                              (1 << LONG_TAG_BITS);
        if (entry->target != 0 && entry->tag == lookup->tags[table]) {
            lookup->alternate = lookup->provider;
            lookup->provider = table;
        }
    }
}

/* Starting up to two tables later at random keeps two contexts from evicting each other. */
static void allocate(struct indirect_predictor *predictor, const struct indirect_lookup *lookup,
                     uint64_t target)
{
    int skipped = (int)(next_random(&predictor->random) % 3);
    for (int table = lookup->provider + 1 + skipped; table < INDIRECT_TABLES; table++) {
        struct indirect_entry *entry = lookup->entries[table];
        if (!entry->is_useful) {
            *entry = (struct indirect_entry){.target = target, .tag = lookup->tags[table]};
            return;
        }
        entry->is_useful = false;
    }
}

static void train(struct indirect_entry *entry, uint64_t target, bool alternate_is_right)
{
    if (entry->target == target) {
        entry->confidence += entry->confidence < MOST_CONFIDENCE;
        entry->is_useful |= !alternate_is_right;
    } else if (entry->confidence > 0) {
        entry->confidence--;
    } else {
        entry->target = target;
        entry->is_useful = false;
    }
}

bool indirect_follow(struct indirect_predictor *predictor, const struct history *history,
                     uint64_t pc, uint64_t target, bool buffer_is_right)
{
    struct indirect_lookup lookup;
    look_up(predictor, history, pc, &lookup);

    bool correct = lookup.alternate == NO_MATCH
                       ? buffer_is_right
                       : lookup.entries[lookup.alternate]->target == target;
    bool needs_longer_history = !correct;
    if (lookup.provider != NO_MATCH) {
        /* An entry that has yet to be right once defers to the next match. */
        struct indirect_entry *provider = lookup.entries[lookup.provider];
        bool alternate_is_right = correct;
        correct = provider->confidence > 0 ? provider->target == target : alternate_is_right;
        needs_longer_history = !correct && provider->target != target;
        train(provider, target, alternate_is_right);
    }

    if (needs_longer_history) {
        allocate(predictor, &lookup, target);
    }
    return correct;
}
