/* Gives up the candidates that do not pay for their transfers. */
#include "ise/simd/gains.h"

/* Kept candidates that pass vectors to one another, as a tree of a disjoint-set forest. */
struct cluster {
    uint32_t parent;
    int64_t gain_cycles; /* At the root. */
};

/* A candidate that loses by itself stays if it spares its neighbours more. */
static bool drop_if_useless(struct ledger *ledger, uint32_t candidate)
{
    if (!ledger->accounts[candidate].is_kept) {
        return false;
    }

    int64_t gain_with_cycles = ledger->total_gain_cycles;
    ledger_toggle(ledger, candidate);
    if (ledger->total_gain_cycles >= gain_with_cycles) {
        return true;
    }
    ledger_toggle(ledger, candidate);
    return false;
}

/* A chain can unravel from either end, so the sweeps go both ways. */
static void drop_single_losses(struct ledger *ledger)
{
    for (bool has_dropped = true, is_forward = true; has_dropped; is_forward = !is_forward) {
        has_dropped = false;
        for (uint32_t index = 0; index < ledger->candidate_count; index++) {
            uint32_t candidate = is_forward ? index : ledger->candidate_count - 1 - index;
            has_dropped |= drop_if_useless(ledger, candidate);
        }
    }
}

static uint32_t find_root(struct cluster *clusters, uint32_t member)
{
    while (clusters[member].parent != member) {
        clusters[member].parent = clusters[clusters[member].parent].parent;
        member = clusters[member].parent;
    }
    return member;
}

static void join(struct cluster *clusters, uint32_t one, uint32_t other)
{
    uint32_t root = find_root(clusters, one);
    uint32_t other_root = find_root(clusters, other);
    if (root != other_root) {
        clusters[other_root].parent = root;
        clusters[root].gain_cycles += clusters[other_root].gain_cycles;
    }
}

static bool is_kept(const struct ledger *ledger, uint32_t candidate)
{
    return candidate != NO_VERTEX && ledger->accounts[candidate].is_kept;
}

static void join_producers(struct cluster *clusters, const struct ledger *ledger, uint32_t unit)
{
    const struct instance *instance = &ledger->dependences->instances[unit];
    for (uint32_t input = 0; input < instance->instruction->input_count; input++) {
        uint32_t producer = ledger_producer(ledger, instance->inputs[input]);
        if (is_kept(ledger, producer)) {
            join(clusters, producer, ledger->candidate_of[unit]);
        }
    }
}

/* The members of a cluster may each be worth keeping for the others' sake, and lose together. */
static void drop_losing_clusters(struct ledger *ledger, struct cluster *clusters)
{
    for (uint32_t candidate = 0; candidate < ledger->candidate_count; candidate++) {
        clusters[candidate] = (struct cluster){candidate, ledger_gain_cycles(ledger, candidate)};
    }
    for (uint32_t unit = 0; unit < ledger->dependences->instance_count; unit++) {
        if (is_kept(ledger, ledger->candidate_of[unit])) {
            join_producers(clusters, ledger, unit);
        }
    }
    for (uint32_t candidate = 0; candidate < ledger->candidate_count; candidate++) {
        if (is_kept(ledger, candidate) &&
            clusters[find_root(clusters, candidate)].gain_cycles <= 0) {
            ledger_toggle(ledger, candidate);
        }
    }
}

bool ledger_drop_losses(struct ledger *ledger, struct arena *arena)
{
    struct cluster *clusters = ARENA_NEW(arena, struct cluster, ledger->candidate_count);
    if (!clusters) {
        return false;
    }

    /* No cluster's gain depends on another, so the second step keeps what the first achieved. */
    drop_single_losses(ledger);
    drop_losing_clusters(ledger, clusters);
    return true;
}
