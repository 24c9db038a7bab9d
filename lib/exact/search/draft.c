#include "exact/search/draft.h"

#include "support/clock.h"

#include <stdlib.h>
#include <string.h>

/* What finding the boundaries takes. */
enum {
    WORK_PER_INSTRUCTION = 1,
    WORK_PER_BLOCK = 3,
};

static bool ask_caller(void *context)
{
    const struct draft *draft = context;
    struct search_progress progress = {draft->cost, draft->lower_bound, draft->budget.spent};
    return draft->request->should_stop(draft->request->context, &progress);
}

static bool copy_block(struct draft *draft, size_t index)
{
    const struct routine_block *block = &draft->request->routine->blocks[index];
    struct machine_instruction *instructions =
        ARENA_NEW(draft->arena, struct machine_instruction, block->count);
    if (!instructions) {
        return false;
    }

    for (uint32_t i = 0; i < block->count; i++) {
        instructions[i] = block->instructions[i];
        bool is_optional = instructions[i].flags & MACHINE_COPY && !keeps_registers(block, i);
        instructions[i].origin = is_optional ? NO_ORIGIN : i;
    }
    draft->blocks[index] = *block;
    draft->blocks[index].instructions = instructions;
    draft->instruction_count += block->count;

    uint64_t cost = cost_of_block(draft->cost_model, instructions, block->count, NULL).total;
    draft->reports[index] = (struct searched_block){.cost_before = cost, .cost = cost};
    return true;
}

bool start_draft(struct draft *draft, struct arena *arena, const struct search_request *request)
{
    size_t count = request->routine->block_count;
    *draft = (struct draft){
        .arena = arena,
        .request = request,
        .cost_model = request->cost_model,
        .budget = {.limit = request->budget,
                   .should_stop = request->should_stop ? ask_caller : NULL,
                   .context = draft},
        .routine = *request->routine,
        .blocks = ARENA_NEW(arena, struct routine_block, count),
        .reports = ARENA_NEW(arena, struct searched_block, count),
        .bounds = ARENA_NEW(arena, struct block_bound, count),
        .cost = cost_of_routine(request->cost_model, request->routine),
        .has_changed = true,
    };
    if (arena->exhausted) {
        return false;
    }

    draft->routine.blocks = draft->blocks;
    for (size_t index = 0; index < count; index++) {
        if (!copy_block(draft, index)) {
            return false;
        }
    }
    return count == 0 || refresh_boundaries(draft);
}

void release_scratch(struct draft *draft, struct arena *scratch)
{
    draft->arena->exhausted |= scratch->exhausted;
    arena_release(scratch);
}

void release_draft(struct draft *draft)
{
    release_scratch(draft, &draft->boundary_arena);
}

bool is_worth_searching(const struct draft *draft)
{
    return draft->cost > draft->lower_bound && sat_budget_left(&draft->budget) > 0 &&
           !draft->arena->exhausted;
}

bool refresh_boundaries(struct draft *draft)
{
    if (draft->has_changed && !draft->arena->exhausted) {
        draft->has_changed = false;
        arena_release(&draft->boundary_arena);
        draft->arena->exhausted =
            !find_boundaries(&draft->boundary_arena, &draft->routine, &draft->boundaries);
        sat_budget_charge(&draft->budget, draft->instruction_count * WORK_PER_INSTRUCTION +
                                              draft->routine.block_count * WORK_PER_BLOCK);
    }
    return !draft->arena->exhausted;
}

uint64_t weighted_gap(const struct draft *draft, size_t index)
{
    uint64_t cost = draft->reports[index].cost;
    return multiply_saturating(cost - min_u64(draft->bounds[index].total, cost),
                               block_factor(draft->cost_model, &draft->blocks[index]));
}

struct rank {
    uint64_t gap;
    uint32_t index;
};

static int compare_ranks(const void *left, const void *right)
{
    const struct rank *one = left;
    const struct rank *other = right;
    if (one->gap != other->gap) {
        return one->gap > other->gap ? -1 : 1;
    }
    return (one->index > other->index) - (one->index < other->index);
}

size_t rank_blocks(const struct draft *draft, struct arena *arena, uint32_t **indices)
{
    struct rank *ranks = ARENA_NEW(arena, struct rank, draft->routine.block_count);
    *indices = ARENA_NEW(arena, uint32_t, draft->routine.block_count);
    if (!ranks || !*indices) {
        return 0;
    }

    for (uint32_t index = 0; index < draft->routine.block_count; index++) {
        ranks[index] = (struct rank){weighted_gap(draft, index), index};
    }
    qsort(ranks, draft->routine.block_count, sizeof *ranks, compare_ranks);

    size_t count = 0;
    for (; count < draft->routine.block_count && ranks[count].gap > 0; count++) {
        (*indices)[count] = ranks[count].index;
    }
    return count;
}

struct stopwatch start_stopwatch(const struct draft *draft)
{
    return (struct stopwatch){draft->budget.spent, clock_seconds()};
}

void charge_block(struct draft *draft, size_t index, struct stopwatch stopwatch)
{
    struct stopwatch now = start_stopwatch(draft);
    draft->reports[index].work += now.work - stopwatch.work;
    draft->reports[index].seconds += now.seconds - stopwatch.seconds;
}

struct span whole_block(const struct draft *draft, uint32_t index)
{
    return (struct span){index, 0, draft->blocks[index].count};
}

/* The span's block with the rewriting in its place, and with the routine's origins. */
static struct rewritten splice(struct arena *arena, const struct draft *draft, struct span span,
                               struct rewritten rewriting)
{
    const struct routine_block *block = &draft->blocks[span.block];
    size_t rest = block->count - span.end;
    size_t count = span.begin + rewriting.count + rest;
    struct machine_instruction *spliced = ARENA_NEW(arena, struct machine_instruction, count);
    if (!spliced) {
        return (struct rewritten){0};
    }

    memcpy(spliced, block->instructions, span.begin * sizeof *spliced);
    memcpy(spliced + count - rest, block->instructions + span.end, rest * sizeof *spliced);
    for (size_t i = 0; i < rewriting.count; i++) {
        struct machine_instruction *instruction = &spliced[span.begin + i];
        *instruction = rewriting.instructions[i];
        if (instruction->origin != NO_ORIGIN) {
            instruction->origin = block->instructions[span.begin + instruction->origin].origin;
        }
    }
    return (struct rewritten){spliced, count};
}

static uint64_t price(const struct draft *draft, struct rewritten block)
{
    return cost_of_block(draft->cost_model, block.instructions, block.count, NULL).total;
}

/* A window is judged by its whole block, since latencies and pairs reach across its ends. */
static bool is_cheaper(struct draft *draft, const struct span *spans,
                       const struct rewritten *rewritings, size_t count)
{
    struct arena scratch = {0};
    uint64_t before = 0;
    uint64_t after = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t factor = block_factor(draft->cost_model, &draft->blocks[spans[i].block]);
        uint64_t cost = price(draft, splice(&scratch, draft, spans[i], rewritings[i]));
        after = add_saturating(after, multiply_saturating(factor, cost));
        before = add_saturating(before,
                                multiply_saturating(factor, draft->reports[spans[i].block].cost));
    }
    release_scratch(draft, &scratch);
    return after < before && !draft->arena->exhausted;
}

bool adopt_if_cheaper(struct draft *draft, const struct span *spans,
                      const struct rewritten *rewritings, size_t count)
{
    if (!is_cheaper(draft, spans, rewritings, count)) {
        return false;
    }

    for (size_t i = 0; i < count; i++) {
        uint32_t index = spans[i].block;
        struct rewritten block = splice(draft->arena, draft, spans[i], rewritings[i]);
        if (!block.instructions) {
            return false;
        }

        uint64_t factor = block_factor(draft->cost_model, &draft->blocks[index]);
        uint64_t cost = price(draft, block);
        if (draft->cost != UINT64_MAX) {
            draft->cost += factor * cost - factor * draft->reports[index].cost;
        }
        draft->blocks[index].instructions = block.instructions;
        draft->blocks[index].count = block.count;
        draft->reports[index].cost = cost;
    }
    draft->has_changed = true;
    return true;
}
