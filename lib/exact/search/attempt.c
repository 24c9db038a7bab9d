#include "exact/search/attempt.h"

#include "exact/search/proof.h"
#include "exact/values/crossings.h"

/* What posing a problem takes, and so what recalling one does. */
enum {
    WORK_PER_ATTEMPT = 2,
    INSTRUCTIONS_PER_WORK = 4,
};

struct record {
    uint64_t work;
    uint64_t lower_bound;
    bool is_settled;
};

struct posing {
    struct draft *draft;
    const struct attempt *attempt;
    struct arena arena;
    struct crossings crossings;
    struct stretch *stretches;
    struct problem problem;
};

static bool is_window(const struct draft *draft, struct span span)
{
    return span.end - span.begin < draft->blocks[span.block].count;
}

/* Only a new copy can part a twin from its original. */
static enum twins choose_twins(const struct attempt *attempt)
{
    if (!attempt->adds_copies) {
        return TWINS_FOR_NONE;
    }
    return attempt->keeps_order ? TWINS_FOR_COPIED : TWINS_FOR_ALL;
}

static void pose_stretch(struct posing *posing, struct span span, struct stretch *stretch)
{
    struct draft *draft = posing->draft;
    struct routine_block *block = ARENA_NEW(&posing->arena, struct routine_block, 1);
    if (!block) {
        return;
    }
    *block = draft->blocks[span.block];
    block->instructions += span.begin;
    block->count = span.end - span.begin;
    if (posing->attempt->span_count == 1) {
        block->weight = 1;
    }

    struct ports entries = draft->boundaries.blocks[span.block].entries;
    struct ports exits = draft->boundaries.blocks[span.block].exits;
    if (is_window(draft, span)) {
        cut_block(&posing->arena, &draft->routine, &draft->boundaries, span.block, span.begin,
                  &entries);
        cut_block(&posing->arena, &draft->routine, &draft->boundaries, span.block, span.end,
                  &exits);
    } else if (posing->attempt->freedom == FREE_INNER) {
        open_member(&posing->crossings, span.block, &entries, &exits);
    } else if (posing->attempt->freedom == FREE_PORTS) {
        open_alone(&posing->crossings, span.block, &entries, &exits);
    }

    *stretch = (struct stretch){
        .block = block,
        .entries = entries.items,
        .entry_count = entries.count,
        .exits = exits.items,
        .exit_count = exits.count,
        .spare_copies = posing->attempt->adds_copies ? MODEL_SPARE_COPIES : 0,
        .keeps_order = posing->attempt->keeps_order,
    };
    sat_budget_charge(&draft->budget,
                      WORK_PER_ATTEMPT + draft->blocks[span.block].count / INSTRUCTIONS_PER_WORK);
}

static bool pose_problem(struct posing *posing)
{
    const struct attempt *attempt = posing->attempt;
    posing->stretches = ARENA_NEW(&posing->arena, struct stretch, attempt->span_count);
    posing->problem = (struct problem){
        .cost_model = posing->draft->cost_model,
        .routine = &posing->draft->routine,
        .stretches = posing->stretches,
        .stretch_count = attempt->span_count,
        .ignores_cycles = attempt->keeps_order,
        .is_frugal = attempt->keeps_order || !attempt->adds_copies,
    };
    posing->crossings = (struct crossings){
        .arena = &posing->arena,
        .routine = &posing->draft->routine,
        .boundaries = &posing->draft->boundaries,
        .twins = choose_twins(attempt),
    };

    for (size_t index = 0; attempt->freedom == FREE_INNER && index < attempt->span_count; index++) {
        add_member(&posing->crossings, attempt->spans[index].block);
    }
    for (size_t index = 0; posing->stretches && index < attempt->span_count; index++) {
        pose_stretch(posing, attempt->spans[index], &posing->stretches[index]);
    }
    posing->problem.congruence_count = posing->crossings.congruence_count;
    return !posing->arena.exhausted;
}

/* Tells the model what is known, so that it need not prove it again. */
static void add_bounds(struct posing *posing)
{
    struct draft *draft = posing->draft;
    for (size_t index = 0; index < posing->problem.stretch_count; index++) {
        struct span span = posing->attempt->spans[index];
        struct stretch *stretch = &posing->stretches[index];
        struct block_bound bound =
            is_window(draft, span) ? bound_window(draft, stretch) : draft->bounds[span.block];

        if (posing->problem.ignores_cycles && draft->cost_model->objective == OBJECTIVE_SPEED) {
            bound.cycles = 0;
            bound.total = speed_cost(draft->cost_model, bound.slots, 0);
        }

        stretch->least_slots = bound.slots;
        stretch->least_cycles = bound.cycles;
        posing->problem.lower_bound = add_saturating(
            posing->problem.lower_bound,
            multiply_saturating(bound.total, block_factor(draft->cost_model, stretch->block)));
    }
}

/* Fingerprints. */

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return hash ^ hash >> 32;
}

/* Values are numbered by locations that may be dead, so only their equalities are taken. */
static uint64_t mix_ports(uint64_t hash, const struct port *ports, size_t count, bool has_values)
{
    for (size_t index = 0; index < count; index++) {
        size_t first_equal = 0;
        while (has_values && ports[first_equal].value != ports[index].value) {
            first_equal++;
        }
        hash = mix(mix(hash, ports[index].location), ports[index].congruence);
        hash = mix(hash, 2 * first_equal + ports[index].is_kept);
    }
    return mix(hash, count);
}

/* Its block and its origin tell the rest of an operation. */
static uint64_t mix_instruction(uint64_t hash, const struct machine_instruction *instruction)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    hash = mix(mix(hash, instruction->origin), (uint32_t)decoded->immediate);
    return mix(hash, (uint64_t)decoded->opcode << 32 | (uint64_t)decoded->destination << 24 |
                         (uint64_t)decoded->source1 << 16 | (uint64_t)decoded->source2 << 8 |
                         decoded->source3);
}

static uint64_t fingerprint(const struct posing *posing)
{
    uint64_t hash = mix(1, 2 * posing->attempt->keeps_order + posing->attempt->adds_copies);
    for (size_t number = 0; number < posing->problem.stretch_count; number++) {
        const struct stretch *stretch = &posing->stretches[number];
        hash = mix(mix(hash, posing->attempt->spans[number].block), stretch->block->count);
        hash = mix_ports(hash, stretch->entries, stretch->entry_count, true);
        hash = mix_ports(hash, stretch->exits, stretch->exit_count, false);
        for (size_t position = 0; position < stretch->block->count; position++) {
            hash = mix_instruction(hash, &stretch->block->instructions[position]);
        }
    }
    return hash;
}

static struct record *find_record(const struct posing *posing)
{
    struct draft *draft = posing->draft;
    uint64_t key = fingerprint(posing);
    struct record *record = map_find(&draft->attempts, key);
    if (!record) {
        record = ARENA_NEW(draft->arena, struct record, 1);
        if (record && !map_put(draft->arena, &draft->attempts, key, record)) {
            return NULL;
        }
    }
    return record;
}

/* Starting again repeats the work done before, so it pays only with much more. */
static bool is_worth_solving(const struct posing *posing, const struct record *record)
{
    uint64_t work = min_u64(posing->attempt->work, sat_budget_left(&posing->draft->budget));
    return !record->is_settled && work / 2 > record->work;
}

static bool solve_posed(struct posing *posing, struct record *record)
{
    struct draft *draft = posing->draft;
    const struct attempt *attempt = posing->attempt;
    add_bounds(posing);
    posing->problem.lower_bound = max_u64(posing->problem.lower_bound, record->lower_bound);

    struct sat_budget budget = sat_budget_share(&draft->budget, attempt->work);
    struct solution solution;
    if (!solve_problem(&posing->arena, &posing->problem, &budget, &solution)) {
        posing->arena.exhausted = true;
        return false;
    }

    *record = (struct record){
        .work = attempt->work,
        .lower_bound = max_u64(solution.lower_bound, posing->problem.lower_bound),
        .is_settled = solution.lower_bound >= solution.cost || sat_budget_left(&budget) > 0,
    };

    return solution.stretches && attempt->freedom != FREE_PORTS &&
           adopt_if_cheaper(draft, attempt->spans, solution.stretches, attempt->span_count);
}

struct outcome make_attempt(struct draft *draft, const struct attempt *attempt)
{
    struct outcome outcome = {0};
    if (attempt->freedom != FREE_NONE && !refresh_boundaries(draft)) {
        return outcome;
    }

    struct posing posing = {.draft = draft, .attempt = attempt};
    struct record *record = pose_problem(&posing) ? find_record(&posing) : NULL;
    if (record) {
        outcome.is_adopted = is_worth_solving(&posing, record) && solve_posed(&posing, record);
        outcome.lower_bound = outcome.is_adopted ? 0 : record->lower_bound;
    }
    release_scratch(draft, &posing.arena);

    /* Values may have moved, and the old ports would then be false. */
    if (attempt->freedom != FREE_NONE) {
        refresh_boundaries(draft);
    }
    return outcome;
}

struct outcome repeat_attempt(struct draft *draft, struct attempt attempt, struct span *spans)
{
    struct outcome total = {0};
    uint64_t end = add_saturating(draft->budget.spent, attempt.work);
    attempt.spans = spans;
    for (;;) {
        for (size_t index = 0; index < attempt.span_count; index++) {
            spans[index] = whole_block(draft, spans[index].block);
        }

        struct outcome outcome = make_attempt(draft, &attempt);
        total.lower_bound = outcome.lower_bound;
        if (!outcome.is_adopted || draft->arena->exhausted) {
            return total;
        }
        total.is_adopted = true;
        attempt.work = end - min_u64(end, draft->budget.spent);
    }
}
