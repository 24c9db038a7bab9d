/*
 * Executes a block and its schedule side by side, from one pinned instruction to the next.
 *
 * Suppose that each instruction does its original's work at its original's address, and that the
 * effects which changed places commute. By induction each load then reads the same bytes, so
 * memory ends the same, and so do the floating-point flags, which only accumulate. The rounding
 * mode changes only at a pinned instruction. What remains is to compare the live registers.
 */
#include "machine/check/check.h"

#include "machine/check/form.h"
#include "machine/check/state.h"

struct expectation {
    struct symbolic_step step;
    bool is_met;
};

struct trial {
    struct checker *checker;
    const struct machine_block *block;
    const struct machine_instruction *schedule;
    struct diagnostic *why;

    register_mask writable;
    struct symbolic_state before;
    struct symbolic_state after;
    size_t effect_count;
};

static enum check_fault blame(struct trial *trial, enum check_fault fault, size_t origin)
{
    return FAIL(trial->why, fault, "instruction %zu %s", origin + 1, fault_phrase(fault));
}

/* The schedule adds terms only for an instruction that is wrong, and the first one ends the run. */
static size_t term_count(const struct machine_block *block)
{
    size_t total = 0;
    size_t most = 0;
    for (size_t index = 0; index < block->count; index++) {
        size_t terms = symbolic_term_count(&block->instructions[index]);
        total += terms;
        most = max_u64(most, terms);
    }
    return total + most;
}

static bool reserve(struct checker *checker, size_t instructions, size_t terms)
{
    if (instructions <= checker->instruction_capacity && terms <= checker->term_capacity) {
        return true;
    }

    instructions = round_up_to_power_of_two(max_u64(instructions, checker->instruction_capacity));
    terms = round_up_to_power_of_two(max_u64(terms, checker->term_capacity));
    checker_release(checker);

    checker->expected = ARENA_NEW(&checker->arena, struct expectation, instructions);
    checker->effects = ARENA_NEW(&checker->arena, struct effect, instructions);
    if (!value_table_allocate(&checker->values, &checker->arena, terms) ||
        checker->arena.exhausted) {
        return false;
    }
    checker->instruction_capacity = instructions;
    checker->term_capacity = terms;
    return true;
}

void checker_release(struct checker *checker)
{
    arena_release(&checker->arena);
    *checker = (struct checker){0};
}

/* Whether the instruction at `position` may stand there, in a run from `start` up to `end`. */
static enum check_fault check_place(const struct trial *trial, size_t position, size_t start,
                                    size_t end)
{
    const struct machine_block *block = trial->block;
    size_t origin = trial->schedule[position].origin;

    if (origin >= block->count) {
        return CHECK_NOT_A_PERMUTATION;
    }
    if (origin >= end) {
        return CHECK_PIN_CROSSED;
    }
    if (origin < start || trial->checker->expected[origin].is_met) {
        return CHECK_NOT_A_PERMUTATION;
    }

    bool is_glued = origin > 0 && block->instructions[origin - 1].flags & MACHINE_GLUED;
    if (is_glued && (position == 0 || trial->schedule[position - 1].origin != origin - 1)) {
        return CHECK_GLUE_BROKEN;
    }
    return CHECK_PASSED;
}

static enum check_fault check_work(struct trial *trial, struct machine_instruction now)
{
    struct expectation *expected = &trial->checker->expected[now.origin];
    now.flags = trial->block->instructions[now.origin].flags;

    struct symbolic_step step = symbolic_execute(&trial->after, &now, now.origin);
    if (!values_equal(step.address, expected->step.address)) {
        return CHECK_OTHER_ADDRESS;
    }
    if (!values_equal(step.work, expected->step.work)) {
        return CHECK_OTHER_OPERANDS;
    }

    expected->is_met = true;
    if (has_effect(&now)) {
        trial->checker->effects[trial->effect_count++] = (struct effect){now.origin, step.address};
    }
    return CHECK_PASSED;
}

/* The positions from `start` up to `end` must hold the same instructions in both. */
static enum check_fault check_run(struct trial *trial, size_t start, size_t end)
{
    for (size_t index = start; index < end; index++) {
        trial->checker->expected[index] = (struct expectation){
            .step = symbolic_execute(&trial->before, &trial->block->instructions[index],
                                     (uint32_t)index)};
    }

    for (size_t position = start; position < end; position++) {
        const struct machine_instruction *now = &trial->schedule[position];
        enum check_fault fault = check_place(trial, position, start, end);
        if (fault == CHECK_PASSED) {
            fault = check_form(trial->block, now, trial->writable);
        }
        if (fault == CHECK_PASSED) {
            fault = check_work(trial, *now);
        }
        if (fault != CHECK_PASSED) {
            return blame(trial, fault, now->origin);
        }
    }
    return CHECK_PASSED;
}

static enum check_fault check_registers(struct trial *trial, register_mask live, size_t position)
{
    register_mask differences = symbolic_differences(&trial->before, &trial->after, live);
    if (!differences) {
        return CHECK_PASSED;
    }
    return FAIL(trial->why, CHECK_LIVE_REGISTER, "%s holds another value after %zu instructions",
                riscv_register_name((unsigned)__builtin_ctzll(differences)), position);
}

static enum check_fault check_values(struct trial *trial)
{
    const struct machine_block *block = trial->block;
    enum check_fault fault = CHECK_PASSED;
    size_t start = 0;

    for (size_t pin = 0; pin < block->count && fault == CHECK_PASSED; pin++) {
        if (!must_stay(&block->instructions[pin])) {
            continue;
        }
        fault = check_run(trial, start, pin);
        if (fault == CHECK_PASSED && pin + 1 < block->count) {
            fault = check_registers(trial, EVERY_REGISTER, pin);
        }
        if (fault == CHECK_PASSED) {
            fault = check_run(trial, pin, pin + 1);
        }
        start = pin + 1;
    }

    if (fault == CHECK_PASSED) {
        fault = check_run(trial, start, block->count);
    }
    register_mask live = block->live_out | block->fixed | register_bit(RISCV_SP);
    return fault == CHECK_PASSED ? check_registers(trial, live, block->count) : fault;
}

static enum check_fault check_order(struct trial *trial)
{
    struct inversion culprits;
    enum check_fault fault =
        check_effects(trial->block, trial->checker->effects, trial->effect_count, &culprits);
    if (fault == CHECK_PASSED) {
        return CHECK_PASSED;
    }
    return FAIL(trial->why, fault, "instructions %u and %u have changed places, but %s",
                culprits.earlier + 1, culprits.later + 1, fault_phrase(fault));
}

enum check_fault check_schedule(struct checker *checker, const struct machine_block *block,
                                const struct machine_instruction *schedule, struct diagnostic *why)
{
    if (block->count == 0) {
        return CHECK_PASSED;
    }

    size_t terms = term_count(block);
    if (!reserve(checker, block->count, terms)) {
        return FAIL(why, CHECK_OUT_OF_MEMORY, "out of memory");
    }
    value_table_reset(&checker->values, terms);

    struct trial trial = {checker, block, schedule, why, .writable = block->scratch};
    for (size_t index = 0; index < block->count; index++) {
        trial.writable |= registers_written(&block->instructions[index]);
    }
    symbolic_start(&trial.before, &checker->values);
    symbolic_start(&trial.after, &checker->values);

    enum check_fault fault = check_values(&trial);
    return fault == CHECK_PASSED ? check_order(&trial) : fault;
}
