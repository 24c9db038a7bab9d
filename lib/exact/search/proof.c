#include "exact/search/proof.h"

#include "exact/search/attempt.h"
#include "exact/search/local.h"

enum {
    WORK_PER_BOUNDED_INSTRUCTION = 4,

    /* Studying a block takes time and memory for each two of its instructions. */
    LONGEST_STUDIED_BLOCK = 2048,
};

struct operations {
    struct precedence precedence;
    struct candidates candidates;
};

static bool study_operations(struct arena *arena, struct draft *draft,
                             const struct routine_block *block, const uint32_t *entry_values,
                             struct operations *operations)
{
    sat_budget_charge(&draft->budget, block->count * WORK_PER_BOUNDED_INSTRUCTION);
    return find_precedence(arena, &draft->routine, block, entry_values, &operations->precedence) &&
           find_pair_candidates(arena, draft->cost_model->rules, &operations->precedence,
                                entry_values, &operations->candidates);
}

static bool study_block(struct arena *arena, struct draft *draft, size_t index,
                        struct operations *operations)
{
    uint32_t values[LOCATION_LIMIT];
    for (size_t location = 0; location < LOCATION_LIMIT; location++) {
        values[location] = draft->boundaries.equalities[index].numbers[location];
    }
    return study_operations(arena, draft, &draft->blocks[index], values, operations);
}

static void sum_bounds(struct draft *draft)
{
    draft->lower_bound = 0;
    for (size_t index = 0; index < draft->routine.block_count; index++) {
        draft->lower_bound = add_saturating(draft->lower_bound,
                                            weigh_block(draft, index, draft->bounds[index].total));
    }
}

/* False when out of memory. */
static bool find_first_bound(struct arena *arena, struct draft *draft, size_t index)
{
    const struct routine_block *block = &draft->blocks[index];
    struct block_bound *bound = &draft->bounds[index];
    if (block->count > LONGEST_STUDIED_BLOCK) {
        return bound_long_block(draft->cost_model, &draft->routine, block, bound);
    }

    struct operations operations;
    return study_block(arena, draft, index, &operations) &&
           bound_block(draft->cost_model, &operations.precedence, &operations.candidates, bound);
}

void bound_blocks(struct draft *draft)
{
    for (size_t index = 0; index < draft->routine.block_count; index++) {
        struct arena scratch = {0};
        draft->arena->exhausted |= !find_first_bound(&scratch, draft, index);
        release_scratch(draft, &scratch);
    }
    sum_bounds(draft);
}

struct block_bound bound_window(struct draft *draft, const struct stretch *window)
{
    uint32_t values[LOCATION_LIMIT];
    classify_entries(window, values);

    struct arena scratch = {0};
    struct operations operations;
    struct block_bound bound = {0};
    draft->arena->exhausted |=
        !study_operations(&scratch, draft, window->block, values, &operations) ||
        !bound_block(draft->cost_model, &operations.precedence, &operations.candidates, &bound);
    release_scratch(draft, &scratch);
    return bound;
}

static void prove_order_bound(struct draft *draft, size_t index, uint64_t work)
{
    struct stopwatch stopwatch = start_stopwatch(draft);
    struct sat_budget budget = sat_budget_share(&draft->budget, work);
    struct arena scratch = {0};
    struct operations operations;
    draft->arena->exhausted |=
        !study_block(&scratch, draft, index, &operations) ||
        !prove_block_bound(draft->cost_model, &operations.precedence, &operations.candidates,
                           draft->reports[index].cost, &budget, &draft->bounds[index]);
    release_scratch(draft, &scratch);
    charge_block(draft, index, stopwatch);
}

void prove_block_bounds(struct draft *draft, uint64_t work)
{
    struct arena scratch = {0};
    uint32_t *indices;
    size_t count = refresh_boundaries(draft) ? rank_blocks(draft, &scratch, &indices) : 0;
    for (size_t index = 0; index < count && is_worth_searching(draft); index++) {
        uint64_t share = share_for_whole_block(draft, indices[index], work);
        if (share > 0) {
            prove_order_bound(draft, indices[index], share);
        }
    }
    release_scratch(draft, &scratch);
    sum_bounds(draft);
}

static uint64_t bound_alone(struct draft *draft, uint32_t index, enum freedom freedom,
                            uint64_t work)
{
    uint64_t bound = draft->bounds[index].total;
    if (weighted_gap(draft, index) == 0) {
        return bound;
    }

    struct span span = whole_block(draft, index);
    struct attempt attempt = {
        .spans = &span, .span_count = 1, .freedom = freedom, .adds_copies = true, .work = work};
    return max_u64(bound, make_attempt(draft, &attempt).lower_bound);
}

void prove_relaxed_bound(struct draft *draft, uint64_t work)
{
    uint64_t total = 0;
    for (uint32_t index = 0; index < draft->routine.block_count; index++) {
        uint64_t share = share_for_whole_block(draft, index, work);
        total = add_saturating(
            total, weigh_block(draft, index, bound_alone(draft, index, FREE_PORTS, share)));
    }
    draft->lower_bound = max_u64(draft->lower_bound, total);
}

uint64_t recall_local_bound(struct draft *draft, uint32_t index)
{
    return bound_alone(draft, index, FREE_NONE, 0);
}

bool report_local_bounds(struct draft *draft)
{
    bool is_optimal = draft->cost == draft->lower_bound && draft->cost != UINT64_MAX;
    bool are_all_met = true;
    for (uint32_t index = 0; index < draft->routine.block_count; index++) {
        struct searched_block *report = &draft->reports[index];
        if (is_optimal) {
            report->local_bound = report->cost;
        } else if (refresh_boundaries(draft)) {
            report->local_bound =
                max_u64(recall_local_bound(draft, index), bound_alone(draft, index, FREE_PORTS, 0));
        }
        are_all_met &= report->local_bound >= report->cost;
    }
    return are_all_met;
}
