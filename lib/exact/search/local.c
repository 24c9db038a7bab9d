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

    /* Gains are easier to find without new copies, so this part of an offer is spent so first. */
    FRUGAL_OFFER_DIVISOR = 4,
};

static uint64_t scale(uint64_t work, uint64_t part, uint64_t whole)
{
    return part >= whole ? work : (uint64_t)(__extension__(unsigned __int128) work * part / whole);
}

uint64_t share_by_cost(const struct draft *draft, size_t index, uint64_t work)
{
    uint64_t cost = weigh_block(draft, index, draft->reports[index].cost);
    uint64_t for_length = work / LENGTH_SHARE_DIVISOR;
    uint64_t share = scale(work - for_length, cost, draft->cost) +
                     scale(for_length, draft->blocks[index].count, draft->instruction_count);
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
    struct offer offer;
};

static bool solve_block(struct draft *draft, uint32_t index, uint64_t work, bool adds_copies)
{
    struct span span = whole_block(draft, index);
    struct attempt attempt = {.span_count = 1, .adds_copies = adds_copies, .work = work};
    return work > 0 && repeat_attempt(draft, attempt, &span).is_adopted;
}

static bool improve_block(struct draft *draft, uint32_t index, const struct pass *pass)
{
    return solve_block(draft, index, share_for_whole_block(draft, index, pass->work), false);
}

static bool prove_block(struct draft *draft, uint32_t index, const struct pass *pass)
{
    uint64_t work = offer_for_block(draft, index, pass->offer);
    if (work == 0 || recall_local_bound(draft, index) >= draft->reports[index].cost) {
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

/* Each window overlaps half of the one before, so an instruction can travel through several. */
static bool slide_window(struct draft *draft, uint32_t index, const struct pass *pass)
{
    if (draft->blocks[index].count <= pass->window_length) {
        return false;
    }

    size_t stride = pass->window_length / 2;
    uint64_t work =
        scale(share_by_cost(draft, index, pass->work), stride, draft->blocks[index].count);

    bool has_gained = false;
    for (size_t begin = 0; begin + stride < draft->blocks[index].count; begin += stride) {
        struct span window = place_window(draft, index, begin, pass->window_length);
        if (window.begin == window.end || !is_worth_searching(draft) ||
            weighted_gap(draft, index) == 0) {
            break;
        }
        struct attempt attempt = {.spans = &window, .span_count = 1, .work = work};
        has_gained |= make_attempt(draft, &attempt).is_adopted;
    }
    return has_gained;
}

static bool run_pass(struct draft *draft, const struct pass *pass)
{
    struct arena scratch = {0};
    uint32_t *indices;
    size_t count = refresh_boundaries(draft) ? rank_blocks(draft, &scratch, &indices) : 0;

    bool has_gained = false;
    for (size_t i = 0; i < count && is_worth_searching(draft); i++) {
        struct stopwatch stopwatch = start_stopwatch(draft);
        has_gained |= pass->visit(draft, indices[i], pass);
        charge_block(draft, indices[i], stopwatch);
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
    struct pass pass = {.visit = slide_window, .work = work, .window_length = window_length};
    return run_pass(draft, &pass);
}

bool prove_blocks(struct draft *draft, struct offer offer)
{
    return run_pass(draft, &(struct pass){.visit = prove_block, .offer = offer});
}
