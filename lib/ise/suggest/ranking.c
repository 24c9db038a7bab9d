/*
 * Greedy choice. A candidate is worth what changes when the runs are decoded again with it, so a
 * pair that it takes from an earlier rule earns nothing, and no instruction is in two pairs.
 */
#include "ise/suggest/ranking.h"

#include <stdio.h>
#include <string.h>

#include "ise/suggest/gain.h"

/* A modelling choice: a scheduler makes only some of the pairs that it legally could. */
static const double scheduled_weight = 0.5;
/* Per instruction. Less is start-up code, or rounding. */
static const double least_gain = 1e-4;

struct candidate {
    struct shape shape;
    struct rule rule;
    VECTOR(size_t) opportunities; /* Those that it matches and the base does not, ascending. */
    bool is_chosen;
};

/* Which rule has an opportunity. Earlier rules keep theirs, as in a decoder. */
struct claim {
    const struct candidate *owner; /* NULL for the base's. */
    bool is_claimed;
    double slots;
};

struct worth {
    double gain;
    double neighbour_pairs;
    double scheduled_pairs;
};

struct chooser {
    const struct executed_code *code;
    const struct suggestion_request *request;
    VECTOR(struct candidate) candidates;
    struct claim *claims;  /* By opportunity. */
    struct worth *settled; /* By run, under the rules so far. */
    double *program_gains; /* Of the last trial. */
    bool *is_paired;       /* By position in the run that is being decoded. */
    size_t condition_count;
};

static struct worth decode_run(const struct chooser *chooser, size_t number)
{
    const struct straight_run *run = &chooser->code->runs.items[number];
    memset(chooser->is_paired, 0, run->length * sizeof *chooser->is_paired);

    struct worth worth = {0};
    for (size_t offset = 0; offset < run->opportunity_count; offset++) {
        size_t index = run->first_opportunity + offset;
        const struct opportunity *pair = &chooser->code->opportunities.items[index];
        const struct claim *claim = &chooser->claims[index];
        bool *head = &chooser->is_paired[pair->head - run->first];
        bool *tail = &chooser->is_paired[pair->tail - run->first];
        bool are_neighbours = pair->tail == pair->head + 1;

        /* A decoder takes a pair that loses. A scheduler does not make one. */
        if (claim->is_claimed && !*head && !*tail && (are_neighbours || claim->slots > 0)) {
            *head = *tail = true;
            *(are_neighbours ? &worth.neighbour_pairs : &worth.scheduled_pairs) += run->weight;
            worth.gain += run->weight * claim->slots * (are_neighbours ? 1 : scheduled_weight);
        }
    }
    return worth;
}

static void stake_claims(struct chooser *chooser, const struct candidate *candidate)
{
    for (size_t at = 0; at < candidate->opportunities.count; at++) {
        size_t index = candidate->opportunities.items[at];
        if (!chooser->claims[index].is_claimed) {
            double slots = slots_saved(&candidate->shape, &candidate->rule,
                                       &chooser->code->opportunities.items[index]);
            chooser->claims[index] = (struct claim){candidate, true, slots};
        }
    }
}

static void drop_claims(struct chooser *chooser, const struct candidate *candidate)
{
    for (size_t at = 0; at < candidate->opportunities.count; at++) {
        struct claim *claim = &chooser->claims[candidate->opportunities.items[at]];
        if (claim->owner == candidate) {
            *claim = (struct claim){0};
        }
    }
}

/* What the candidate adds, as a mean over the programs. Its claims stay if it is chosen. */
static struct worth try_candidate(struct chooser *chooser, const struct candidate *candidate)
{
    const struct executed_code *code = chooser->code;
    double programs = (double)code->program_count;
    memset(chooser->program_gains, 0, code->program_count * sizeof *chooser->program_gains);
    stake_claims(chooser, candidate);

    struct worth added = {0};
    for (size_t at = 0, last_run = SIZE_MAX; at < candidate->opportunities.count; at++) {
        size_t run = code->opportunities.items[candidate->opportunities.items[at]].run;
        if (run == last_run) {
            continue;
        }
        last_run = run;

        struct worth before = chooser->settled[run];
        struct worth after = decode_run(chooser, run);
        chooser->program_gains[code->runs.items[run].program] += after.gain - before.gain;
        added.gain += (after.gain - before.gain) / programs;
        added.neighbour_pairs += (after.neighbour_pairs - before.neighbour_pairs) / programs;
        added.scheduled_pairs += (after.scheduled_pairs - before.scheduled_pairs) / programs;
        chooser->settled[run] = candidate->is_chosen ? after : before;
    }

    if (!candidate->is_chosen) {
        drop_claims(chooser, candidate);
    }
    return added;
}

static struct candidate *find_best(struct chooser *chooser)
{
    struct candidate *best = NULL;
    double best_gain = least_gain;
    for (size_t index = 0; index < chooser->candidates.count; index++) {
        struct candidate *candidate = &chooser->candidates.items[index];
        if (candidate->is_chosen ||
            chooser->condition_count + candidate->rule.condition_count > RULE_CONDITION_LIMIT) {
            continue;
        }
        double gain = try_candidate(chooser, candidate).gain;
        if (gain > best_gain) {
            best = candidate;
            best_gain = gain;
        }
    }
    return best;
}

/* The base may have the name already, if only for a rule that is switched off. */
static const char *unique_name(struct arena *arena, const struct rule_set *base, const char *wanted)
{
    char name[2 * RULE_NAME_BYTES];
    (void)snprintf(name, sizeof name, "%s", wanted);
    for (unsigned number = 2; rule_set_find(base, name, NULL) != RULE_NONE; number++) {
        (void)snprintf(name, sizeof name, "%s-%u", wanted, number);
    }
    return arena_copy_text(arena, name, strlen(name));
}

static caif_suggestion choose(struct chooser *chooser, struct arena *arena, struct candidate *best)
{
    best->is_chosen = true;
    chooser->condition_count += best->rule.condition_count;
    struct worth added = try_candidate(chooser, best);

    caif_suggestion suggestion = {
        .name = unique_name(arena, &chooser->request->base, best->shape.name),
        .definition = best->shape.definition,
        .gain = added.gain,
        .neighbour_pairs = added.neighbour_pairs,
        .scheduled_pairs = added.scheduled_pairs,
        .latency_cycles = best->rule.latency_cycles,
        .read_ports = best->rule.read_ports,
        .write_ports = best->rule.write_ports,
    };
    for (size_t program = 0; program < chooser->code->program_count; program++) {
        suggestion.programs += chooser->program_gains[program] > least_gain;
    }
    return suggestion;
}

static bool matches(const struct rule_set *set, const struct opportunity *pair)
{
    return rules_match(set, &pair->head->instruction, &pair->tail->instruction) != RULE_NONE;
}

static void settle_base(struct chooser *chooser)
{
    const struct executed_code *code = chooser->code;
    for (size_t index = 0; index < code->opportunities.count; index++) {
        if (matches(&chooser->request->base, &code->opportunities.items[index])) {
            chooser->claims[index] = (struct claim){.is_claimed = true, .slots = 1};
        }
    }
    for (size_t run = 0; run < code->runs.count; run++) {
        chooser->settled[run] = decode_run(chooser, run);
    }
}

static void list_candidates(struct chooser *chooser, struct arena *arena)
{
    const struct suggestion_request *request = chooser->request;
    struct rule_set *alone = ARENA_NEW(arena, struct rule_set, 1);
    for (size_t number = 0; alone && number < shape_count(); number++) {
        struct candidate candidate = {0};
        if (!shape_make(number, &request->components, &candidate.shape, alone) ||
            alone->rules[0].read_ports > request->read_ports ||
            alone->rules[0].write_ports > request->write_ports) {
            continue;
        }

        candidate.rule = alone->rules[0];
        for (size_t index = 0; index < chooser->code->opportunities.count; index++) {
            if (!chooser->claims[index].is_claimed &&
                matches(alone, &chooser->code->opportunities.items[index])) {
                (void)VECTOR_PUSH(arena, &candidate.opportunities, index);
            }
        }
        if (candidate.opportunities.count > 0) {
            (void)VECTOR_PUSH(arena, &chooser->candidates, candidate);
        }
    }
}

void rank_rules(struct ranking *ranking, struct arena *arena, const struct executed_code *code,
                const struct suggestion_request *request)
{
    struct chooser chooser = {
        .code = code,
        .request = request,
        .claims = ARENA_NEW(arena, struct claim, code->opportunities.count + 1),
        .settled = ARENA_NEW(arena, struct worth, code->runs.count),
        .program_gains = ARENA_NEW(arena, double, code->program_count),
        .is_paired = ARENA_NEW(arena, bool, code->longest_run),
        .condition_count = request->base.condition_count,
    };
    *ranking = (struct ranking){.program_count = code->program_count};
    if (arena->exhausted) {
        return;
    }

    settle_base(&chooser);
    list_candidates(&chooser, arena);

    size_t most_rules = min_u64(request->most_rules, RULE_LIMIT - request->base.count);
    struct candidate *best;
    while (ranking->count < most_rules && (best = find_best(&chooser))) {
        ranking->rules[ranking->count++] = choose(&chooser, arena, best);
    }
}
