/*
 * Executes each block of a routine and of its rewriting side by side, on values that are known only
 * by the block's relation, and carries what then holds along its edges until no relation changes.
 *
 * Suppose that a block's relation holds when it begins. The argument of check.c then shows that
 * both do the same to memory and take the same edge, and what the twins hold at its end implies the
 * next block's relation. So by induction along any path, the two do the same.
 *
 * Relations begin too strong and only weaken, so a fault that one shows is in the last one too.
 */
#include "machine/check/allocation.h"

#include "machine/check/copies.h"
#include "machine/check/effects.h"
#include "machine/check/form.h"
#include "machine/check/operate.h"
#include "machine/check/relation.h"

/* Of an instruction's result and three sources, and of where it copies to. */
enum {
    MOST_NOTES_PER_INSTRUCTION = 5
};

/* It lies above the events of instructions and of relations. */
#define FIRST_LOSS_EVENT (UINT64_C(1) << 34)

struct duty {
    struct symbolic_step step;
    bool is_due; /* The rewriting has yet to do it. */
};

struct proof {
    const struct routine *original;
    const struct routine *rewriting;
    struct diagnostic *why;

    struct relation *relations; /* By block. */
    bool *is_pending;           /* By block: its relation has changed since it was executed. */
    struct value_table values;
    struct value_table scratch;
    struct twins twins;

    /* The block in hand, as the original has it. */
    size_t index;
    const struct routine_block *block;
    struct machine_block rules;
    struct duty *duties; /* By origin. */
    struct effect *effects;
    size_t effect_count;
};

/* ---- The original ---- */

static enum check_fault blame(struct proof *proof, enum check_fault fault, const char *what,
                              size_t number)
{
    return FAIL(proof->why, fault, "in block %zu, %s %zu %s", proof->index + 1, what, number + 1,
                fault_phrase(fault));
}

static bool ends_block(const struct machine_instruction *instruction)
{
    return must_stay(instruction) || registers_written(instruction) & register_bit(RISCV_SP);
}

static bool is_optional(const struct routine_block *block, size_t origin)
{
    const struct machine_instruction *instruction = &block->instructions[origin];
    return instruction->flags & MACHINE_COPY && !ends_block(instruction) &&
           !is_marked_verbatim(block->instructions, origin);
}

static struct term copied_to(unsigned location, struct value value)
{
    return (struct term){NOTE_COPIED, .immediate = (int32_t)location, .operands = {value}};
}

static enum check_fault run_original_copy(struct proof *proof, uint32_t origin)
{
    struct locations *locations = &proof->twins.original;
    struct decoded_copy copy;
    enum check_fault fault = decode_copy(proof->original, proof->block, &locations->state,
                                         &proof->block->instructions[origin], &copy);
    if (fault != CHECK_PASSED) {
        return fault;
    }

    struct value value = *value_in(locations, copy.from);
    *value_in(locations, copy.to) = value;
    if (copy.is_narrow) {
        note_single(&proof->values, value);
    }
    struct term note = copied_to(copy.to, value);
    (void)value_of_term(&proof->values, &note);
    return CHECK_PASSED;
}

static enum check_fault run_original(struct proof *proof)
{
    for (uint32_t origin = 0; origin < proof->block->count; origin++) {
        const struct machine_instruction *instruction = &proof->block->instructions[origin];
        struct duty *duty = &proof->duties[origin];
        duty->is_due = !is_optional(proof->block, origin);
        if (!(instruction->flags & MACHINE_COPY)) {
            duty->step = operate_and_note(&proof->twins.original.state, instruction, origin);
            continue;
        }

        enum check_fault fault = run_original_copy(proof, origin);
        if (fault != CHECK_PASSED) {
            return blame(proof, fault, "the original's instruction", origin);
        }
    }
    return CHECK_PASSED;
}

/* ---- The rewriting ---- */

static bool may_receive(const struct proof *proof, unsigned location, struct value value)
{
    struct term note = copied_to(location, value);
    return location >= FIRST_SLOT || register_bit(location) & proof->original->allocatable ||
           value_table_has(&proof->values, &note);
}

static enum check_fault check_copy(struct proof *proof, const struct machine_instruction *now)
{
    struct locations *locations = &proof->twins.rewriting;
    struct decoded_copy copy;
    enum check_fault fault =
        decode_copy(proof->original, proof->block, &locations->state, now, &copy);
    if (fault != CHECK_PASSED) {
        return fault;
    }

    struct value value = *value_in(locations, copy.from);
    if (!may_receive(proof, copy.to, value)) {
        return CHECK_FORBIDDEN_REGISTER;
    }
    if (copy.is_narrow && copy.from < FIRST_SLOT && !is_single(&proof->values, value)) {
        return CHECK_NARROW_COPY;
    }
    *value_in(locations, copy.to) = value;
    return CHECK_PASSED;
}

static enum check_fault check_place(const struct proof *proof,
                                    const struct routine_block *rewritten, size_t position)
{
    const struct routine_block *block = proof->block;
    size_t origin = rewritten->instructions[position].origin;
    if (origin >= block->count || !proof->duties[origin].is_due) {
        return CHECK_NOT_A_PERMUTATION;
    }
    if (ends_block(&block->instructions[origin]) &&
        (origin + 1 < block->count || position + 1 < rewritten->count)) {
        return CHECK_PIN_CROSSED;
    }

    bool is_glued = origin > 0 && block->instructions[origin - 1].flags & MACHINE_GLUED;
    if (is_glued && (position == 0 || rewritten->instructions[position - 1].origin != origin - 1)) {
        return CHECK_GLUE_BROKEN;
    }
    return CHECK_PASSED;
}

static enum check_fault check_work(struct proof *proof, struct machine_instruction now)
{
    struct duty *duty = &proof->duties[now.origin];
    now.flags = proof->block->instructions[now.origin].flags;
    duty->is_due = false;

    /* A copy that must stay is judged by what later reads its result. Its slot is private. */
    if (now.flags & MACHINE_COPY) {
        if (now.flags & MACHINE_ORDERED) {
            proof->effects[proof->effect_count++] = (struct effect){.origin = now.origin};
        }
        return check_copy(proof, &now);
    }

    struct symbolic_step step = operate(&proof->twins.rewriting.state, now, now.origin);
    if (!values_equal(step.address, duty->step.address)) {
        return CHECK_OTHER_ADDRESS;
    }
    if (!values_equal(step.work, duty->step.work)) {
        return CHECK_OTHER_OPERANDS;
    }
    if (has_effect(&now)) {
        proof->effects[proof->effect_count++] = (struct effect){now.origin, step.address};
    }
    return CHECK_PASSED;
}

static enum check_fault check_instruction(struct proof *proof, size_t position)
{
    const struct routine_block *rewritten = &proof->rewriting->blocks[proof->index];
    const struct machine_instruction *now = &rewritten->instructions[position];
    if (now->origin == NO_ORIGIN ||
        (now->origin < proof->block->count && is_optional(proof->block, now->origin))) {
        enum check_fault fault = check_copy(proof, now);
        return fault == CHECK_PASSED ? fault
                                     : blame(proof, fault, "the rewriting's instruction", position);
    }

    enum check_fault fault = check_place(proof, rewritten, position);
    if (fault == CHECK_PASSED) {
        fault = check_form_in_routine(&proof->rules, now, proof->original->allocatable);
    }
    if (fault == CHECK_PASSED) {
        fault = check_work(proof, *now);
    }
    return fault == CHECK_PASSED ? fault : blame(proof, fault, "instruction", now->origin);
}

/* What can be judged only when both have reached the end of the block. */
static enum check_fault check_end(struct proof *proof)
{
    size_t number = proof->index + 1;
    for (size_t origin = 0; origin < proof->block->count; origin++) {
        if (proof->duties[origin].is_due) {
            return FAIL(proof->why, CHECK_NOT_A_PERMUTATION,
                        "in block %zu, instruction %zu is missing", number, origin + 1);
        }
    }

    register_mask differences = symbolic_differences(
        &proof->twins.original.state, &proof->twins.rewriting.state, ~proof->original->allocatable);
    if (differences) {
        return FAIL(proof->why, CHECK_LIVE_REGISTER, "%s holds another value after block %zu",
                    riscv_register_name((unsigned)__builtin_ctzll(differences)), number);
    }

    struct inversion culprits;
    enum check_fault fault =
        check_effects(&proof->rules, proof->effects, proof->effect_count, &culprits);
    if (fault == CHECK_PASSED) {
        return CHECK_PASSED;
    }
    return FAIL(proof->why, fault,
                "in block %zu, instructions %u and %u have changed places, but %s", number,
                culprits.earlier + 1, culprits.later + 1, fault_phrase(fault));
}

/* ---- Blocks and edges ---- */

/*
 * A slot below sp turns to garbage, which only the same slot of the other is taken to equal. Where
 * sp is unknown, the original is trusted with its own values, and the rewriting with no others.
 */
static void lose_slots(struct proof *proof)
{
    for (size_t number = 0; number < proof->original->slot_count; number++) {
        struct value *was = &proof->twins.original.slots[number];
        struct value *now = &proof->twins.rewriting.slots[number];
        struct value garbage = value_unknown(FIRST_LOSS_EVENT + number, 0);

        if (!proof->block->reaches_slots) {
            *now = values_equal(*was, *now) ? *now : garbage;
        } else if (!covers_slot(proof->block, &proof->original->slots[number])) {
            *was = garbage;
            *now = garbage;
        }
    }
}

/* The rewriting adds terms only for an operation that is wrong, and the first one ends the run. */
static size_t term_count(const struct proof *proof, const struct routine_block *block)
{
    size_t total = 2 * proof->twins.location_count + RISCV_REGISTER_COUNT;
    for (size_t index = 0; index < block->count; index++) {
        total += symbolic_term_count(&block->instructions[index]) + MOST_NOTES_PER_INSTRUCTION;
    }
    return total;
}

static void reach(struct proof *proof, size_t index)
{
    if (relation_meet(&proof->relations[index], &proof->twins, &proof->scratch)) {
        proof->is_pending[index] = true;
    }
}

static enum check_fault check_block(struct proof *proof, size_t index)
{
    const struct routine_block *block = &proof->original->blocks[index];
    proof->index = index;
    proof->block = block;
    proof->rules = (struct machine_block){block->instructions, block->count,
                                          .no_volatile = proof->original->no_volatile};
    proof->effect_count = 0;

    value_table_reset(&proof->values, term_count(proof, block));
    twins_assume(&proof->twins, &proof->relations[index]);
    lose_slots(proof);

    enum check_fault fault = run_original(proof);
    size_t count = proof->rewriting->blocks[index].count;
    for (size_t position = 0; position < count && fault == CHECK_PASSED; position++) {
        fault = check_instruction(proof, position);
    }
    if (fault == CHECK_PASSED) {
        fault = check_end(proof);
    }
    for (size_t edge = 0; edge < block->successor_count && fault == CHECK_PASSED; edge++) {
        reach(proof, block->successors[edge]);
    }
    return fault;
}

/* Checks all that can be reached from `entry`, which is the first block not reached so far. */
static enum check_fault check_from(struct proof *proof, size_t entry)
{
    value_table_reset(&proof->values, 1);
    twins_start(&proof->twins, &proof->values);
    reach(proof, entry);

    for (bool was_busy = true; was_busy;) {
        was_busy = false;
        for (size_t index = 0; index < proof->original->block_count; index++) {
            if (!proof->is_pending[index]) {
                continue;
            }
            proof->is_pending[index] = false;
            was_busy = true;
            enum check_fault fault = check_block(proof, index);
            if (fault != CHECK_PASSED) {
                return fault;
            }
        }
    }
    return CHECK_PASSED;
}

static bool same_edges(const struct routine *original, const struct routine *rewriting)
{
    bool is_same = original->block_count == rewriting->block_count;
    for (size_t index = 0; is_same && index < original->block_count; index++) {
        const struct routine_block *was = &original->blocks[index];
        const struct routine_block *now = &rewriting->blocks[index];
        is_same = was->successor_count == now->successor_count;
        for (size_t edge = 0; is_same && edge < was->successor_count; edge++) {
            is_same = was->successors[edge] == now->successors[edge];
        }
    }
    return is_same;
}

static bool prepare(struct proof *proof, struct arena *arena)
{
    const struct routine *original = proof->original;
    size_t location_count = FIRST_SLOT + original->slot_count;
    proof->twins.location_count = location_count;
    proof->relations = ARENA_NEW(arena, struct relation, original->block_count);
    proof->is_pending = ARENA_NEW(arena, bool, original->block_count);

    size_t most_instructions = 1;
    size_t most_terms = 1;
    for (size_t index = 0; index < original->block_count && !arena->exhausted; index++) {
        most_instructions = max_u64(most_instructions, original->blocks[index].count);
        most_terms = max_u64(most_terms, term_count(proof, &original->blocks[index]));
        (void)relation_allocate(&proof->relations[index], arena, location_count);
    }

    proof->duties = ARENA_NEW(arena, struct duty, most_instructions);
    proof->effects = ARENA_NEW(arena, struct effect, most_instructions);
    return value_table_allocate(&proof->values, arena, most_terms) &&
           value_table_allocate(&proof->scratch, arena, 2 * location_count) && !arena->exhausted;
}

enum check_fault check_routine(const struct routine *original, const struct routine *rewriting,
                               struct diagnostic *why)
{
    if (!same_edges(original, rewriting)) {
        return FAIL(why, CHECK_OTHER_EDGES, "the blocks or their edges have changed");
    }

    struct arena arena = {0};
    struct proof proof = {original, rewriting, .why = why};
    enum check_fault fault =
        prepare(&proof, &arena) ? CHECK_PASSED : FAIL(why, CHECK_OUT_OF_MEMORY, "out of memory");

    /* A block that no edge leads to may yet be entered from outside, as the first one is. */
    for (size_t index = 0; index < original->block_count && fault == CHECK_PASSED; index++) {
        if (!proof.relations[index].is_reached) {
            fault = check_from(&proof, index);
        }
    }
    arena_release(&arena);
    return fault;
}
