#include "exact/search/draft.h"

#include "support/clock.h"

#include <stdlib.h>
#include <string.h>

/* What finding the boundaries takes. */
enum {
    WORK_PER_INSTRUCTION = 1,
    WORK_PER_BLOCK = 3,
};

struct block_room {
    struct machine_instruction *items;
    size_t capacity;
};

static bool ask_caller(void *context)
{
    const struct draft *draft = context;
    struct search_progress progress = {draft->cost, draft->lower_bound, draft->budget.spent};
    return draft->request->should_stop(draft->request->context, &progress);
}

/* Gives a block a new length. Its instructions are then to be written. */
static bool make_room(struct draft *draft, size_t index, size_t count)
{
    struct block_room *room = &draft->rooms[index];
    if (!room->items || count > room->capacity) {
        room->items = ARENA_NEW(draft->arena, struct machine_instruction, count);
        room->capacity = count;
    }
    if (!room->items) {
        return false;
    }
    draft->blocks[index].instructions = room->items;
    draft->blocks[index].count = count;
    return true;
}

static bool copy_block(struct draft *draft, size_t index)
{
    const struct routine_block *block = &draft->request->routine->blocks[index];
    draft->blocks[index] = *block;
    if (!make_room(draft, index, block->count)) {
        return false;
    }

    struct machine_instruction *instructions = draft->rooms[index].items;
    for (uint32_t position = 0; position < block->count; position++) {
        instructions[position] = block->instructions[position];
        bool is_optional =
            instructions[position].flags & MACHINE_COPY && !keeps_registers(block, position);
        instructions[position].origin = is_optional ? NO_ORIGIN : position;
    }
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
        .rooms = ARENA_NEW(arena, struct block_room, count),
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

uint64_t weigh_block(const struct draft *draft, size_t index, uint64_t cost)
{
    return multiply_saturating(cost, block_factor(draft->cost_model, &draft->blocks[index]));
}

uint64_t weighted_gap(const struct draft *draft, size_t index)
{
    uint64_t cost = draft->reports[index].cost;
    return weigh_block(draft, index, cost - min_u64(draft->bounds[index].total, cost));
}

bool may_gain_in_order(const struct draft *draft, size_t index)
{
    const struct routine_block *block = &draft->blocks[index];
    if (draft->cost_model->objective == OBJECTIVE_SIZE) {
        return weighted_gap(draft, index) > 0;
    }
    return cost_of_block(draft->cost_model, block->instructions, block->count, NULL).slots >
           draft->bounds[index].slots;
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
    for (size_t index = 0; index < rewriting.count; index++) {
        struct machine_instruction *instruction = &spliced[span.begin + index];
        *instruction = rewriting.instructions[index];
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
static bool saves(const struct draft *draft, const struct span *spans,
                  const struct rewritten *blocks, size_t count, uint64_t least_saving)
{
    uint64_t before = 0;
    uint64_t after = 0;
    for (size_t number = 0; number < count; number++) {
        uint32_t index = spans[number].block;
        before = add_saturating(before, weigh_block(draft, index, draft->reports[index].cost));
        after = add_saturating(after, weigh_block(draft, index, price(draft, blocks[number])));
    }
    return after < UINT64_MAX && after + least_saving <= before;
}

static void replace_block(struct draft *draft, uint32_t index, struct rewritten block)
{
    if (!block.instructions || !make_room(draft, index, block.count)) {
        return;
    }
    memcpy(draft->rooms[index].items, block.instructions, block.count * sizeof *block.instructions);

    uint64_t cost = price(draft, block);
    if (draft->cost != UINT64_MAX) {
        draft->cost -= weigh_block(draft, index, draft->reports[index].cost);
        draft->cost += weigh_block(draft, index, cost);
    }
    draft->reports[index].cost = cost;
    draft->has_changed = true;
}

static bool adopt(struct draft *draft, const struct span *spans, const struct rewritten *rewritings,
                  size_t count, uint64_t least_saving)
{
    struct arena scratch = {0};
    struct rewritten *blocks = ARENA_NEW(&scratch, struct rewritten, count);
    for (size_t index = 0; blocks && index < count; index++) {
        blocks[index] = splice(&scratch, draft, spans[index], rewritings[index]);
    }

    bool is_adopted =
        blocks && !scratch.exhausted && saves(draft, spans, blocks, count, least_saving);
    for (size_t index = 0; is_adopted && index < count; index++) {
        replace_block(draft, spans[index].block, blocks[index]);
    }
    release_scratch(draft, &scratch);
    return is_adopted;
}

bool adopt_if_cheaper(struct draft *draft, const struct span *spans,
                      const struct rewritten *rewritings, size_t count)
{
    return adopt(draft, spans, rewritings, count, 1);
}

bool adopt_unless_dearer(struct draft *draft, const struct span *spans,
                         const struct rewritten *rewritings, size_t count)
{
    return adopt(draft, spans, rewritings, count, 0);
}
