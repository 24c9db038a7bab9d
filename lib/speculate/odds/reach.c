/*
 * Gaussian elimination, from the last block in reverse postorder to the first. A block's chance is
 * written in terms of earlier blocks only. Those are the heads of the cycles that it can close, so
 * an equation stays about as short as the loops are deep.
 *
 * What returns to the block itself is dropped, and the rest scaled up to one. Since that rest is
 * summed, and not taken from one, a loop that hardly ever ends costs no precision (the idea is
 * Grassmann, Taksar and Heyman's, for Markov chains).
 */
#include "speculate/odds/reach.h"

#include <stdlib.h>

/* A way back to a block that does not dominate can lengthen every equation: their cost is cubic. */
enum {
    MOST_IRREDUCIBLE_WAYS = 512,
};

/* What a journey may still follow. */
struct allowance {
    size_t ways;
    size_t irreducible_ways;
};

/* The chance is `success` plus the shares. With `failure`, all their amounts add up to one. */
struct equation {
    double success;
    double failure;
    size_t first_share; /* In the list that all have in common. */
    size_t share_count;
};

/* What a journey knows of a block. A later block has a higher address. */
struct station {
    size_t journey;
    enum role role;
    bool is_solved;
    struct equation equation;
    size_t slot; /* Of its share in the equation being written, if it has one there. */
};

bool reach_prepare(struct reach *reach, struct arena *arena, const struct odds *odds)
{
    size_t count = odds->frequencies.cfg.count;
    *reach = (struct reach){
        .odds = odds,
        .arena = arena,
        .stations = ARENA_NEW(arena, struct station, count),
        .passages = ARENA_NEW(arena, struct station *, count),
    };
    return reach->stations && reach->passages;
}

static const struct fork *fork_at(const struct reach *reach, const struct station *station)
{
    return &reach->odds->forks[station - reach->stations];
}

/* False, with nothing spent, if the ways out of a block are too many. */
static bool spend(struct allowance *allowance, const struct cfg_node *node, const struct fork *fork)
{
    if (fork->way_count > allowance->ways) {
        return false;
    }
    size_t irreducible_count = 0;
    for (size_t index = 0; index < fork->way_count; index++) {
        const struct cfg_node *target = fork->ways[index].target;
        irreducible_count += target->order < node->order && !cfg_dominates(target, node);
    }
    if (irreducible_count > allowance->irreducible_ways) {
        return false;
    }
    allowance->ways -= fork->way_count;
    allowance->irreducible_ways -= irreducible_count;
    return true;
}

/* Gives a role to each successor that has none yet. */
static void look_beyond(struct reach *reach, const struct journey *journey, const struct fork *fork,
                        struct allowance *allowance)
{
    for (size_t index = 0; index < fork->way_count; index++) {
        const struct cfg_node *node = fork->ways[index].target;
        struct station *station = &reach->stations[node->order];
        if (station->journey == reach->journey_count) {
            continue;
        }

        *station = (struct station){.journey = reach->journey_count,
                                    .role = journey->role_of(journey->context, node)};
        if (station->role == ROLE_PASSAGE && spend(allowance, node, fork_at(reach, station))) {
            reach->passages[reach->passage_count++] = station;
        } else if (station->role == ROLE_PASSAGE) {
            station->role = ROLE_STOP;
        }
    }
}

static int compare_latest_first(const void *left, const void *right)
{
    const struct station *first = *(struct station *const *)left;
    const struct station *second = *(struct station *const *)right;
    return (first < second) - (first > second);
}

static void find_passages(struct reach *reach, const struct journey *journey)
{
    struct allowance allowance = {journey->most_ways, MOST_IRREDUCIBLE_WAYS};
    look_beyond(reach, journey, &reach->odds->forks[journey->start->order], &allowance);
    for (size_t index = 0; index < reach->passage_count; index++) {
        look_beyond(reach, journey, fork_at(reach, reach->passages[index]), &allowance);
    }
    qsort(reach->passages, reach->passage_count, sizeof(struct station *), compare_latest_first);
}

/* The equation being written has the last shares of the list. */
static void add_share(struct reach *reach, struct equation *equation, struct station *station,
                      double amount)
{
    size_t slot = station->slot;
    if (slot >= equation->first_share && slot < reach->shares.count &&
        reach->shares.items[slot].station == station) {
        reach->shares.items[slot].amount += amount;
        return;
    }
    station->slot = reach->shares.count;
    bool is_kept = VECTOR_PUSH(reach->arena, &reach->shares, (struct share){station, amount});
    equation->failure += is_kept ? 0 : amount;
}

static double take_share(struct reach *reach, size_t slot)
{
    struct share *share = &reach->shares.items[slot];
    double amount = share->amount;
    *share = reach->shares.items[--reach->shares.count];
    share->station->slot = slot;
    return amount;
}

/* Adds so much of the chance at a block, in the plainest terms that are known for it. */
static void substitute(struct reach *reach, struct equation *equation, struct station *station,
                       double amount)
{
    if (station->role != ROLE_PASSAGE) {
        *(station->role == ROLE_GOAL ? &equation->success : &equation->failure) += amount;
        return;
    }
    if (!station->is_solved) {
        add_share(reach, equation, station, amount);
        return;
    }

    const struct equation *known = &station->equation;
    equation->success += amount * known->success;
    equation->failure += amount * known->failure;
    for (size_t index = 0; index < known->share_count; index++) {
        struct share share = reach->shares.items[known->first_share + index];
        add_share(reach, equation, share.station, amount * share.amount);
    }
}

/* NULL if the equation has no shares. */
static struct station *latest_station(const struct reach *reach, const struct equation *equation)
{
    struct station *latest = NULL;
    for (size_t slot = equation->first_share; slot < reach->shares.count; slot++) {
        struct station *station = reach->shares.items[slot].station;
        latest = !latest || station > latest ? station : latest;
    }
    return latest;
}

static void normalize(struct reach *reach, struct equation *equation)
{
    double total = equation->success + equation->failure;
    for (size_t slot = equation->first_share; slot < reach->shares.count; slot++) {
        total += reach->shares.items[slot].amount;
    }
    if (total == 0) {
        equation->failure = 1; /* An exit, or an endless loop. */
        return;
    }

    equation->success /= total;
    equation->failure /= total;
    for (size_t slot = equation->first_share; slot < reach->shares.count; slot++) {
        reach->shares.items[slot].amount /= total;
    }
    equation->share_count = reach->shares.count - equation->first_share;
}

/* The equation at the end of a block, without solved blocks, and without `self` if there is one. */
static struct equation solve(struct reach *reach, const struct fork *fork,
                             const struct station *self)
{
    struct equation equation = {.first_share = reach->shares.count};
    for (size_t index = 0; index < fork->way_count; index++) {
        const struct way *way = &fork->ways[index];
        substitute(reach, &equation, &reach->stations[way->target->order], way->probability);
    }

    /* A solved block brings in only earlier ones, so each is replaced once. */
    struct station *latest = latest_station(reach, &equation);
    for (; latest && latest->is_solved; latest = latest_station(reach, &equation)) {
        substitute(reach, &equation, latest, take_share(reach, latest->slot));
    }
    if (latest && latest == self) {
        take_share(reach, latest->slot);
    }
    normalize(reach, &equation);
    return equation;
}

double reach_chance(struct reach *reach, const struct journey *journey)
{
    reach->journey_count++;
    reach->passage_count = 0;
    reach->shares.count = 0;
    find_passages(reach, journey);

    for (size_t index = 0; index < reach->passage_count; index++) {
        struct station *station = reach->passages[index];
        station->equation = solve(reach, fork_at(reach, station), station);
        station->is_solved = true;
    }
    return solve(reach, &reach->odds->forks[journey->start->order], NULL).success;
}
