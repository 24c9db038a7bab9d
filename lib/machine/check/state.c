#include "machine/check/state.h"

#include "riscv/encoding.h"
#include "riscv/opcodes.h"

enum {
    ENTRY_EVENT = 0
};

void symbolic_start(struct symbolic_state *state, struct value_table *values)
{
    state->values = values;
    state->registers[RISCV_ZERO] = value_constant(0);
    for (unsigned number = 1; number < RISCV_REGISTER_COUNT; number++) {
        state->registers[number] = value_unknown(ENTRY_EVENT, (uint8_t)number);
    }
}

size_t symbolic_term_count(const struct machine_instruction *instruction)
{
    return instruction->flags & MACHINE_OPAQUE ? (size_t)__builtin_popcountll(instruction->reads)
                                               : 1;
}

register_mask symbolic_differences(const struct symbolic_state *left,
                                   const struct symbolic_state *right, register_mask among)
{
    register_mask differences = 0;
    for (; among; among &= among - 1) {
        unsigned number = (unsigned)__builtin_ctzll(among);
        if (!values_equal(left->registers[number], right->registers[number])) {
            differences |= register_bit(number);
        }
    }
    return differences;
}

static struct symbolic_step execute_opaque(struct symbolic_state *state,
                                           const struct machine_instruction *instruction,
                                           uint64_t event)
{
    struct symbolic_step step = {.address = value_unknown(event, RISCV_DISCARD)};
    for (register_mask reads = instruction->reads; reads; reads &= reads - 1) {
        struct term list = {OPERATION_LIST,
                            .operands = {step.work, state->registers[__builtin_ctzll(reads)]}};
        step.work = value_of_term(state->values, &list);
    }

    for (register_mask writes = registers_written(instruction); writes; writes &= writes - 1) {
        uint8_t number = (uint8_t)__builtin_ctzll(writes);
        state->registers[number] = value_unknown(event, number);
    }
    return step;
}

/* The first source plus the immediate. %lo(x + 4) need not be %lo(x) + 4, so it is not folded. */
static struct value add_immediate(struct symbolic_state *state,
                                  const struct machine_instruction *instruction)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    struct value base = state->registers[decoded->source1];
    if (!instruction->relocation) {
        return value_plus(base, (uint64_t)decoded->immediate);
    }

    struct term sum = {RISCV_OP_ADDI, .relocation = instruction->relocation,
                       .immediate = decoded->immediate, .operands = {base}};
    return value_of_term(state->values, &sum);
}

static uint32_t rounding_of(const struct riscv_instruction *decoded)
{
    const enum riscv_operand *operand = riscv_operands(decoded->opcode);
    while (*operand != RISCV_OPERAND_END && *operand != RISCV_OPERAND_ROUNDING) {
        operand++;
    }
    return *operand == RISCV_OPERAND_ROUNDING ? riscv_rounding_field(decoded->encoding) : 0;
}

static struct value compute(struct symbolic_state *state,
                            const struct machine_instruction *instruction)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    const struct value *registers = state->registers;

    if (decoded->opcode == RISCV_OP_ADDI) {
        return add_immediate(state, instruction);
    }
    if (decoded->opcode == RISCV_OP_ADD && decoded->source1 == RISCV_ZERO &&
        !instruction->relocation) {
        return registers[decoded->source2]; /* c.mv */
    }

    struct term term = {
        .operation = decoded->opcode,
        .rounding = rounding_of(decoded),
        .relocation = instruction->relocation,
        .immediate = decoded->immediate,
        .operands = {registers[decoded->source1], registers[decoded->source2],
                     registers[decoded->source3]},
    };
    return value_of_term(state->values, &term);
}

/* Whether the operands alone decide the result: not memory, the pc or the rounding mode. */
static bool is_pure(const struct riscv_instruction *decoded)
{
    switch (decoded->unit) {
    case RISCV_UNIT_ALU:
        return decoded->opcode != RISCV_OP_AUIPC;
    case RISCV_UNIT_MULTIPLY:
    case RISCV_UNIT_DIVIDE:
    case RISCV_UNIT_FLOAT_SIMPLE:
        return true;
    default:
        return false;
    }
}

struct symbolic_step symbolic_execute(struct symbolic_state *state,
                                      const struct machine_instruction *instruction, uint32_t name)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    uint64_t event = ENTRY_EVENT + 1 + (uint64_t)name;
    if (instruction->flags & MACHINE_OPAQUE) {
        return execute_opaque(state, instruction, event);
    }

    struct symbolic_step step = {0};
    if (is_memory_access(instruction)) {
        step.address = add_immediate(state, instruction);
        step.work = state->registers[decoded->source2];
    } else {
        step.work = compute(state, instruction);
    }

    if (register_bit(decoded->destination)) {
        state->registers[decoded->destination] =
            is_pure(decoded) ? step.work : value_unknown(event, 0);
    }
    return step;
}
