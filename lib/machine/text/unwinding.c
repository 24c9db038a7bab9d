#include "machine/text/unwinding.h"

#include "machine/text/convention.h"

/* What an instruction of the original does to the exposed registers. */
struct turn {
    register_mask covers;
    register_mask exposes;
};

struct block_state {
    register_mask exposed; /* At its start, on some path. */
    struct turn *turns;
    bool has_predecessor;
};

struct analysis {
    const struct text_routine *original;
    struct arena *arena;
    struct block_state *blocks;
    bool has_directives;
};

static bool has_directives(const struct function *function)
{
    FOR_EACH_NODE_OF (node, function) {
        FOR_EACH_STATEMENT (at, node) {
            if (at->kind == STATEMENT_UNWIND) {
                return true;
            }
        }
    }
    return false;
}

/* The register that a store saves. Where there are directives, one must say so right behind it. */
static register_mask saved_by(const struct analysis *analysis, const struct member *member)
{
    bool is_described = !analysis->has_directives;
    for (const struct rider *rider = member->riders.first; rider; rider = rider->next) {
        is_described |= rider->statement->unwind == UNWIND_SAVE;
    }
    const struct riscv_instruction *decoded = &member->statement->decoded;
    return decoded->unit == RISCV_UNIT_STORE && is_described ? register_bit(decoded->source2) : 0;
}

/* Whether a .cfi_restore of what the statement writes comes before the next write of that. */
static bool is_called_restore(const struct statement *statement, const struct statement *end)
{
    register_mask written = instruction_writes(statement);
    for (const struct statement *at = statement + 1; at < end; at++) {
        if (at->kind == STATEMENT_UNWIND && at->unwind == UNWIND_RESTORE &&
            register_bit(at->decoded.source1) & written) {
            return true;
        }
        if (at->kind == STATEMENT_INSTRUCTION &&
            (instruction_writes(at) & written || at->flow > FLOW_BRANCH)) {
            break;
        }
    }
    return false;
}

static struct turn turn_of(const struct analysis *analysis, const struct member *member,
                           const struct statement *end)
{
    const struct statement *statement = member->statement;
    if (statement->kind != STATEMENT_INSTRUCTION) {
        return (struct turn){0};
    }

    register_mask written = instruction_writes(statement) & UNWOUND_REGISTERS;
    bool restores =
        written && (statement->flags & IN_SAVE_SLOT || is_called_restore(statement, end));
    return (struct turn){written | saved_by(analysis, member), restores ? written : 0};
}

static register_mask after_turn(register_mask exposed, struct turn turn)
{
    return (exposed & ~turn.covers) | turn.exposes;
}

static bool find_turns(struct analysis *analysis)
{
    const struct routine *routine = analysis->original->routine;
    const struct statement *end = analysis->original->blocks[routine->block_count - 1].end;
    for (size_t number = 0; number < routine->block_count; number++) {
        const struct routine_block *block = &routine->blocks[number];
        struct turn *turns = ARENA_NEW(analysis->arena, struct turn, block->count);
        if (analysis->arena->exhausted) {
            return false;
        }

        analysis->blocks[number].turns = turns;
        for (size_t index = 0; index < block->count; index++) {
            turns[index] =
                turn_of(analysis, &analysis->original->blocks[number].members[index], end);
        }
        for (size_t edge = 0; edge < block->successor_count; edge++) {
            analysis->blocks[block->successors[edge]].has_predecessor = true;
        }
    }
    return true;
}

/* Tells whether a successor learned something. */
static bool pass_on(struct analysis *analysis, size_t number)
{
    const struct routine_block *block = &analysis->original->routine->blocks[number];
    struct block_state *state = &analysis->blocks[number];
    if (number == 0 || !state->has_predecessor) {
        state->exposed = UNWOUND_REGISTERS;
    }

    register_mask exposed = state->exposed;
    for (size_t index = 0; index < block->count; index++) {
        exposed = after_turn(exposed, state->turns[index]);
    }

    bool is_news = false;
    for (size_t edge = 0; edge < block->successor_count; edge++) {
        struct block_state *successor = &analysis->blocks[block->successors[edge]];
        is_news |= (exposed & ~successor->exposed) != 0;
        successor->exposed |= exposed;
    }
    return is_news;
}

static void find_exposed(struct analysis *analysis)
{
    for (bool is_news = true; is_news;) {
        is_news = false;
        for (size_t number = 0; number < analysis->original->routine->block_count; number++) {
            is_news |= pass_on(analysis, number);
        }
    }
}

/* Without directives, a register that a copy saves or overwrites is as free as that copy. */
static register_mask exposed_at_start(const struct analysis *analysis, size_t number)
{
    const struct routine_block *block = &analysis->original->routine->blocks[number];
    const struct block_state *state = &analysis->blocks[number];
    register_mask freed = 0;
    register_mask covered = 0;
    for (size_t index = 0; index < block->count && !analysis->has_directives; index++) {
        register_mask first_covered = state->turns[index].covers & ~covered;
        freed |= block->instructions[index].flags & MACHINE_COPY ? first_covered : 0;
        covered |= first_covered;
    }
    return state->exposed & ~freed;
}

static bool spares_exposed(const struct analysis *analysis, size_t number,
                           const struct arrangement *arrangement, struct diagnostic *reason)
{
    register_mask exposed = exposed_at_start(analysis, number);
    for (size_t index = 0; index < arrangement->count; index++) {
        const struct machine_instruction *instruction = &arrangement->instructions[index];
        struct turn turn = instruction->origin == NO_ORIGIN
                               ? (struct turn){0}
                               : analysis->blocks[number].turns[instruction->origin];
        unsigned destination = instruction->decoded.destination;
        if (register_bit(destination) & exposed & ~turn.covers) {
            return FAIL(reason, false, "it writes %s where an unwinder takes that for the caller's",
                        riscv_register_name(destination));
        }
        exposed = after_turn(exposed, turn);
    }
    return true;
}

/* Each directive must still have its instruction, and the frame its registers. */
static bool carries_directives(const struct text_block *block,
                               const struct arrangement *arrangement, struct arena *arena)
{
    struct machine_instruction *old =
        ARENA_NEW(arena, struct machine_instruction, arrangement->count + 1);
    if (!old) {
        return false;
    }

    size_t missing_carriers = 0;
    for (size_t index = 0; index < block->machine.count; index++) {
        missing_carriers += block->members[index].riders.first != NULL;
    }

    struct text_block kept = *block;
    kept.machine.count = 0;
    for (size_t index = 0; index < arrangement->count; index++) {
        const struct machine_instruction *instruction = &arrangement->instructions[index];
        if (instruction->origin != NO_ORIGIN) {
            missing_carriers -= block->members[instruction->origin].riders.first != NULL;
            old[kept.machine.count++] = *instruction;
        } else if (instruction_results(instruction) & block->function->cfa_registers) {
            return false;
        }
    }
    return missing_carriers == 0 && keeps_unwinding_true(&kept, old);
}

bool rewriting_keeps_unwinding(const struct text_routine *original,
                               const struct arrangement *arrangements, struct arena *arena,
                               struct diagnostic *reason)
{
    size_t block_count = original->routine->block_count;
    struct analysis analysis = {original, arena, ARENA_NEW(arena, struct block_state, block_count),
                                has_directives(original->blocks[0].function)};
    if (!analysis.blocks || !find_turns(&analysis)) {
        return FAIL(reason, false, "out of memory");
    }

    find_exposed(&analysis);
    for (size_t number = 0; number < block_count; number++) {
        if (!spares_exposed(&analysis, number, &arrangements[number], reason)) {
            return false;
        }
        if (!carries_directives(&original->blocks[number], &arrangements[number], arena)) {
            return FAIL(reason, false, "it changes what an unwinding directive describes");
        }
    }
    return true;
}
