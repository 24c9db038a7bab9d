#include "fusion/pair_predictor.h"

#include "predict/counter.h"

enum {
    CERTAIN = (1 << PAIR_CONFIDENCE_BITS) - 1
};

void pair_predictor_init(struct pair_predictor *predictor, struct arena *arena,
                         const struct settings *settings)
{
    for (enum pair_table table = 0; table < PAIR_TABLE_COUNT; table++) {
        predictor->tables[table] =
            ARENA_NEW(arena, struct pair_guess, settings->helios_sets * PAIR_TABLE_WAYS);
    }
    predictor->set_mask = settings->helios_sets - 1;
    predictor->prefers_pc = ARENA_NEW(arena, int8_t, settings->helios_selector_entries);
    predictor->selector_mask = settings->helios_selector_entries - 1;
    predictor->most_distance = settings->fusion == FUSION_HELIOS ? settings->helios_distance : 1;
    predictor->loads.capacity = settings->helios_load_history;
    predictor->stores.capacity = settings->helios_store_history;
}

static struct pair_guess *set_of(const struct pair_predictor *predictor, enum pair_table table,
                                 struct pair_site site)
{
    uint64_t index = site.pc >> 1 ^ (table == BY_HISTORY ? site.history : 0);
    return &predictor->tables[table][(index & predictor->set_mask) * PAIR_TABLE_WAYS];
}

static uint8_t tag_of(struct pair_site site)
{
    return site.pc >> 1 ^ site.pc >> 9 ^ site.pc >> 17;
}

static inline struct pair_guess *find(const struct pair_predictor *predictor, enum pair_table table,
                                      struct pair_site site)
{
    struct pair_guess *set = set_of(predictor, table, site);
    uint8_t tag = tag_of(site);
    for (unsigned way = 0; way < PAIR_TABLE_WAYS; way++) {
        if (set[way].tag == tag && set[way].distance != 0) {
            return &set[way];
        }
    }
    return NULL;
}

static int8_t *selector_of(const struct pair_predictor *predictor, struct pair_site site)
{
    return &predictor->prefers_pc[site.pc >> 1 & predictor->selector_mask];
}

/* Zero, where a selector starts, stands for the table that learns sooner. */
static enum pair_table chosen_table(const struct pair_predictor *predictor, struct pair_site site)
{
    return *selector_of(predictor, site) < 0 ? BY_HISTORY : BY_PC;
}

static void favour(struct pair_predictor *predictor, struct pair_site site, enum pair_table table)
{
    counter_step(selector_of(predictor, site), table == BY_PC, PAIR_SELECTOR_BITS);
}

unsigned pair_predict(const struct pair_predictor *predictor, struct pair_site site)
{
    const struct pair_guess *guess = find(predictor, chosen_table(predictor, site), site);
    return guess && guess->confidence == CERTAIN ? guess->distance : 0;
}

/* Not-recently-used replacement: one bit for each way. */
static struct pair_guess *victim(struct pair_guess *set)
{
    for (unsigned way = 0; way < PAIR_TABLE_WAYS; way++) {
        if (!set[way].recently_used) {
            return &set[way];
        }
    }
    for (unsigned way = 0; way < PAIR_TABLE_WAYS; way++) {
        set[way].recently_used = false;
    }
    return set;
}

/* Teaches one table, and tells whether it had that distance already. */
static inline bool teach(struct pair_predictor *predictor, enum pair_table table,
                         struct pair_site site, unsigned distance)
{
    struct pair_guess *guess = find(predictor, table, site);
    if (guess && guess->distance == distance) {
        guess->confidence += guess->confidence < CERTAIN;
        guess->recently_used = true;
        return true;
    }

    guess = guess ? guess : victim(set_of(predictor, table, site));
    *guess = (struct pair_guess){tag_of(site), distance, .confidence = 1, .recently_used = true};
    return false;
}

/* The distance to an access to the same line, which frees that entry; or 0, and this one enters. */
static unsigned match_or_enter(struct unfused_history *history, uint64_t line, uint64_t sequence,
                               uint64_t most_distance)
{
    struct unfused_access *oldest = history->accesses;
    for (struct unfused_access *access = oldest; access != history->accesses + history->capacity;
         access++) {
        if (access->line == line && access->sequence != 0) {
            uint64_t distance = sequence - access->sequence;
            access->sequence = distance <= most_distance ? 0 : sequence;
            return distance <= most_distance ? distance : 0;
        }
        oldest = access->sequence < oldest->sequence ? access : oldest;
    }
    *oldest = (struct unfused_access){line, sequence};
    return 0;
}

void pair_train(struct pair_predictor *predictor, struct pair_site site, bool is_store,
                uint64_t line, uint64_t sequence)
{
    struct unfused_history *history = is_store ? &predictor->stores : &predictor->loads;
    unsigned distance = match_or_enter(history, line, sequence, predictor->most_distance);
    if (distance == 0) {
        return;
    }

    bool pc_knew = teach(predictor, BY_PC, site, distance);
    bool history_knew = teach(predictor, BY_HISTORY, site, distance);
    if (pc_knew != history_knew) {
        favour(predictor, site, pc_knew ? BY_PC : BY_HISTORY);
    }
}

void pair_punish(struct pair_predictor *predictor, struct pair_site site)
{
    for (enum pair_table table = 0; table < PAIR_TABLE_COUNT; table++) {
        struct pair_guess *guess = find(predictor, table, site);
        if (guess) {
            guess->confidence = 0;
        }
    }

    /* A pair that is right only some of the time needs the table that can tell the times apart. */
    favour(predictor, site, BY_HISTORY);
}

uint64_t pair_predictor_storage_bits(const struct pair_predictor *predictor)
{
    uint64_t guess_bits = PAIR_TAG_BITS + PAIR_DISTANCE_BITS + PAIR_CONFIDENCE_BITS + 1;
    return PAIR_TABLE_COUNT * (predictor->set_mask + 1) * PAIR_TABLE_WAYS * guess_bits +
           (predictor->selector_mask + 1) * PAIR_SELECTOR_BITS;
}
