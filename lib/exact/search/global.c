#include "exact/search/global.h"

#include "exact/search/attempt.h"
#include "exact/search/local.h"

#include <stdlib.h>

enum {
    SMALL_ROUTINE_INSTRUCTIONS = 100,

    /* A block's ports take clauses too, so it counts as this many more instructions. */
    BLOCK_OVERHEAD = 2,
};

struct neighbourhood {
    const struct draft *draft;
    struct span *spans;
    size_t count;
    size_t room;      /* In instructions. */
    bool *is_member;  /* By block. */
    bool *is_covered; /* By block: an earlier neighbourhood had all of its edges. */
};

static void include_block(struct neighbourhood *neighbourhood, uint32_t index)
{
    size_t size = neighbourhood->draft->blocks[index].count + BLOCK_OVERHEAD;
    if (!neighbourhood->is_member[index] && size <= neighbourhood->room) {
        neighbourhood->is_member[index] = true;
        neighbourhood->room -= size;
        neighbourhood->spans[neighbourhood->count++] = whole_block(neighbourhood->draft, index);
    }
}

static void include_predecessors(struct neighbourhood *neighbourhood, uint32_t index)
{
    const struct boundary *boundary = &neighbourhood->draft->boundaries.blocks[index];
    for (size_t edge = 0; edge < boundary->predecessor_count; edge++) {
        include_block(neighbourhood, boundary->predecessors[edge]);
    }
}

static void include_successors(struct neighbourhood *neighbourhood, uint32_t index)
{
    const struct routine_block *block = &neighbourhood->draft->blocks[index];
    for (size_t edge = 0; edge < block->successor_count; edge++) {
        include_block(neighbourhood, block->successors[edge]);
    }
}

static int compare_spans(const void *left, const void *right)
{
    uint32_t one = ((const struct span *)left)->block;
    uint32_t other = ((const struct span *)right)->block;
    return (one > other) - (one < other);
}

/* Breadth first. It is then sorted, so that the same blocks make the same problem. */
static void grow_around(struct neighbourhood *neighbourhood, uint32_t seed, size_t size)
{
    neighbourhood->count = 0;
    neighbourhood->room = size;
    include_block(neighbourhood, seed);
    for (size_t index = 0; index < neighbourhood->count; index++) {
        include_predecessors(neighbourhood, neighbourhood->spans[index].block);
        include_successors(neighbourhood, neighbourhood->spans[index].block);
    }
    qsort(neighbourhood->spans, neighbourhood->count, sizeof *neighbourhood->spans, compare_spans);
}

static bool is_surrounded(const struct neighbourhood *neighbourhood, uint32_t index)
{
    const struct routine_block *block = &neighbourhood->draft->blocks[index];
    const struct boundary *boundary = &neighbourhood->draft->boundaries.blocks[index];
    bool is_inside = true;
    for (size_t edge = 0; edge < block->successor_count; edge++) {
        is_inside &= neighbourhood->is_member[block->successors[edge]];
    }
    for (size_t edge = 0; edge < boundary->predecessor_count; edge++) {
        is_inside &= neighbourhood->is_member[boundary->predecessors[edge]];
    }
    return is_inside;
}

static void leave(struct neighbourhood *neighbourhood)
{
    if (neighbourhood->draft->arena->exhausted) {
        return; /* The boundaries may be gone. */
    }

    for (size_t number = 0; number < neighbourhood->count; number++) {
        uint32_t index = neighbourhood->spans[number].block;
        neighbourhood->is_covered[index] |= is_surrounded(neighbourhood, index);
    }
    for (size_t number = 0; number < neighbourhood->count; number++) {
        neighbourhood->is_member[neighbourhood->spans[number].block] = false;
    }
}

static bool solve_neighbourhood(struct draft *draft, const struct neighbourhood *neighbourhood,
                                uint64_t work, bool adds_copies)
{
    struct attempt attempt = {
        .spans = neighbourhood->spans,
        .span_count = neighbourhood->count,
        .freedom = FREE_INNER,
        .keeps_order = true,
        .adds_copies = adds_copies,
    };
    for (size_t index = 0; index < neighbourhood->count; index++) {
        attempt.work += share_by_cost(draft, neighbourhood->spans[index].block, work);
    }
    return neighbourhood->count > 1 && make_attempt(draft, &attempt).is_adopted;
}

bool solve_neighbourhoods(struct draft *draft, uint64_t work, size_t size, bool adds_copies)
{
    struct arena scratch = {0};
    struct neighbourhood neighbourhood = {
        .draft = draft,
        .spans = ARENA_NEW(&scratch, struct span, draft->routine.block_count),
        .is_member = ARENA_NEW(&scratch, bool, draft->routine.block_count),
        .is_covered = ARENA_NEW(&scratch, bool, draft->routine.block_count),
    };
    uint32_t *seeds;
    size_t seed_count = rank_blocks(draft, &scratch, &seeds);

    /* Neighbourhoods overlap, so their shares add up to more than the whole. */
    uint64_t end = add_saturating(draft->budget.spent, multiply_saturating(work, 2));
    bool has_gained = false;
    for (size_t index = 0; index < seed_count && !scratch.exhausted && draft->budget.spent < end &&
                           is_worth_searching(draft);
         index++) {
        if (!neighbourhood.is_covered[seeds[index]] && may_gain_in_order(draft, seeds[index])) {
            grow_around(&neighbourhood, seeds[index], size);
            has_gained |= solve_neighbourhood(draft, &neighbourhood, work, adds_copies);
            leave(&neighbourhood);
        }
    }
    release_scratch(draft, &scratch);
    return has_gained;
}

bool solve_whole(struct draft *draft, uint64_t work)
{
    size_t count = draft->routine.block_count;
    if (count < 2 || draft->instruction_count > SMALL_ROUTINE_INSTRUCTIONS ||
        !is_worth_searching(draft)) {
        return false;
    }

    struct span *spans = ARENA_NEW(draft->arena, struct span, count);
    if (!spans) {
        return false;
    }
    for (uint32_t index = 0; index < count; index++) {
        spans[index].block = index;
    }

    struct attempt attempt = {.span_count = count, .freedom = FREE_INNER, .work = work / 2};
    bool has_gained = repeat_attempt(draft, attempt, spans).is_adopted;
    attempt.adds_copies = true;
    struct outcome outcome = repeat_attempt(draft, attempt, spans);
    has_gained |= outcome.is_adopted;

    /* The model's copies are counted from the draft's, so a bound stands only if that is final. */
    if (!has_gained || outcome.lower_bound == draft->cost) {
        draft->lower_bound = max_u64(draft->lower_bound, outcome.lower_bound);
    }
    return has_gained;
}
