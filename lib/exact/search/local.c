#include "exact/search/local.h"

#include "exact/search/attempt.h"
#include "exact/search/proof.h"

enum {
    SMALL_BLOCK_INSTRUCTIONS = 40,
    MEDIUM_BLOCK_INSTRUCTIONS = 96,

    /* A medium block is either easy or out of reach, so it gets this part of its share. */
    MEDIUM_SHARE_DIVISOR = 12,

    /* This part of the work is shared out by length, so that cold blocks get some. */
    LENGTH_SHARE_DIVISOR = 3,

    /* Less would not even build the formula. It is better to run out before the coldest blocks. */
    LEAST_WORK_PER_INSTRUCTION = 1000,
    LEAST_PROOF_WORK_PER_INSTRUCTION = 3000,
    LEAST_WINDOW_WORK_PER_INSTRUCTION = 3000,

    /* Gains are easier to find without new copies, so this part of an offer is spent so first. */
    FRUGAL_OFFER_DIVISOR = 4,
};

uint64_t share_by_cost(const struct draft *draft, size_t index, uint64_t work)
{
    uint64_t cost = weigh_block(draft, index, draft->reports[index].cost);
    uint64_t for_length = work / LENGTH_SHARE_DIVISOR;
    uint64_t share =
        proportion_of(work - for_length, cost, draft->cost) +
        proportion_of(for_length, draft->blocks[index].count, draft->instruction_count);
    return max_u64(share, draft->blocks[index].count * LEAST_WORK_PER_INSTRUCTION);
}

static uint64_t discount_for_length(const struct draft *draft, size_t index, uint64_t work)
{
    size_t count = draft->blocks[index].count;
    if (count > MEDIUM_BLOCK_INSTRUCTIONS) {
        return 0;
    }
    return count > SMALL_BLOCK_INSTRUCTIONS ? work / MEDIUM_SHARE_DIVISOR : work;
}

uint64_t share_for_whole_block(const struct draft *draft, size_t index, uint64_t work)
{
    return discount_for_length(draft, index, share_by_cost(draft, index, work));
}

uint64_t share_for_long_blocks(const struct draft *draft, uint64_t work)
{
    uint64_t cost = 0;
    for (size_t index = 0; index < draft->routine.block_count; index++) {
        if (draft->blocks[index].count > MEDIUM_BLOCK_INSTRUCTIONS) {
            cost = add_saturating(cost, weigh_block(draft, index, draft->reports[index].cost));
        }
    }
    return proportion_of(work, cost, draft->cost);
}

/* A proof is no easier in a cold block, so the offer falls only with the root of its cost. */
static uint64_t offer_for_block(const struct draft *draft, size_t index, struct offer offer)
{
    uint64_t work = offer.work;
    uint64_t cost = max_u64(weigh_block(draft, index, draft->reports[index].cost), 1);
    for (uint64_t whole = draft->cost / 2; whole > cost; whole /= 4) {
        work /= 2;
    }

    work = discount_for_length(draft, index, min_u64(work, offer.most_work));
    return work < draft->blocks[index].count * LEAST_PROOF_WORK_PER_INSTRUCTION ? 0 : work;
}

struct pass {
    bool (*visit)(struct draft *draft, uint32_t index, const struct pass *pass);
    uint64_t work;
    size_t window_length;
    bool keeps_order;
    struct offer offer;
};

static bool solve_block(struct draft *draft, uint32_t index, uint64_t work, bool adds_copies)
{
    struct span span = whole_block(draft, index);
    struct attempt attempt = {.span_count = 1, .adds_copies = adds_copies, .work = work};
    return work > 0 && repeat_attempt(draft, attempt, &span).is_adopted;
}

static bool is_proved(struct draft *draft, uint32_t index)
{
    return recall_local_bound(draft, index) >= draft->reports[index].cost;
}

static bool improve_block(struct draft *draft, uint32_t index, const struct pass *pass)
{
    return solve_block(draft, index, share_for_whole_block(draft, index, pass->work), false);
}

static bool prove_block(struct draft *draft, uint32_t index, const struct pass *pass)
{
    uint64_t work = offer_for_block(draft, index, pass->offer);
    if (work == 0 || is_proved(draft, index)) {
        return false;
    }
    bool has_gained = solve_block(draft, index, work / FRUGAL_OFFER_DIVISOR, false);
    return solve_block(draft, index, work, true) || has_gained;
}

/* Moves a position on to where it parts neither a pair nor glued instructions. */
static size_t find_cut(const struct routine_block *block, const struct issue *issues,
                       size_t position)
{
    while (
        position > 0 && position < block->count &&
        (issues[position].is_second || block->instructions[position - 1].flags & MACHINE_GLUED)) {
        position++;
    }
    return min_u64(position, block->count);
}

static struct span place_window(struct draft *draft, uint32_t index, size_t begin, size_t length)
{
    const struct routine_block *block = &draft->blocks[index];
    struct span window = {index, block->count, block->count};
    struct arena scratch = {0};
    struct issue *issues = ARENA_NEW(&scratch, struct issue, block->count);
    if (issues) {
        cost_of_block(draft->cost_model, block->instructions, block->count, issues);
        window.begin = find_cut(block, issues, begin);
        window.end = find_cut(block, issues, window.begin + length);
    }
    release_scratch(draft, &scratch);
    return window;
}

static bool has_copy(const struct draft *draft, struct span span)
{
    for (size_t position = span.begin; position < span.end; position++) {
        if (draft->blocks[span.block].instructions[position].flags & MACHINE_COPY) {
            return true;
        }
    }
    return false;
}

/* Each window overlaps half of the one before, so an instruction can travel through several. */
static bool slide_window(struct draft *draft, uint32_t index, const struct pass *pass)
{
    size_t stride = pass->window_length / 2;
    uint64_t share =
        proportion_of(share_by_cost(draft, index, pass->work), stride, draft->blocks[index].count);
    struct span window = {.block = index};
    struct attempt attempt = {
        .spans = &window,
        .span_count = 1,
        .keeps_order = pass->keeps_order,
        .work = max_u64(share, pass->window_length * LEAST_WINDOW_WORK_PER_INSTRUCTION),
    };

    bool has_gained = false;
    bool is_last = false;
    for (size_t begin = 0; !is_last && is_worth_searching(draft) && weighted_gap(draft, index) > 0;
         begin += stride) {
        window = place_window(draft, index, begin, pass->window_length);
        is_last = window.end == draft->blocks[index].count;
        if (window.begin < window.end && (!pass->keeps_order || has_copy(draft, window))) {
            has_gained |= make_attempt(draft, &attempt).is_adopted;
        }
    }
    return has_gained;
}

static bool improve_in_windows(struct draft *draft, uint32_t index, const struct pass *pass)
{
    return draft->blocks[index].count > pass->window_length && !is_proved(draft, index) &&
           slide_window(draft, index, pass);
}

static bool reallocate_in_windows(struct draft *draft, uint32_t index, const struct pass *pass)
{
    return draft->blocks[index].count > SMALL_BLOCK_INSTRUCTIONS &&
           may_gain_in_order(draft, index) && slide_window(draft, index, pass);
}

static bool run_pass(struct draft *draft, const struct pass *pass)
{
    struct arena scratch = {0};
    uint32_t *indices;
    size_t count = refresh_boundaries(draft) ? rank_blocks(draft, &scratch, &indices) : 0;

    bool has_gained = false;
    for (size_t index = 0; index < count && is_worth_searching(draft); index++) {
        struct stopwatch stopwatch = start_stopwatch(draft);
        has_gained |= pass->visit(draft, indices[index], pass);
        charge_block(draft, indices[index], stopwatch);
    }
    release_scratch(draft, &scratch);
    return has_gained;
}

bool improve_blocks(struct draft *draft, uint64_t work)
{
    return run_pass(draft, &(struct pass){.visit = improve_block, .work = work});
}

bool improve_windows(struct draft *draft, uint64_t work, size_t window_length)
{
    struct pass pass = {.visit = improve_in_windows, .work = work, .window_length = window_length};
    return run_pass(draft, &pass);
}

bool reallocate_windows(struct draft *draft, uint64_t work, size_t window_length)
{
    struct pass pass = {
        .visit = reallocate_in_windows,
        .work = work,
        .window_length = window_length,
        .keeps_order = true,
    };
    return run_pass(draft, &pass);
}

bool prove_blocks(struct draft *draft, struct offer offer)
{
    return run_pass(draft, &(struct pass){.visit = prove_block, .offer = offer});
}
