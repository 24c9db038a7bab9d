/*
 * The registers as symbolic values, and what an instruction does to them.
 *
 * Memory is not part of the state. A load yields an unknown that is named after the load, so two
 * executions agree on it only if something else shows that both see the same bytes.
 */
#ifndef MACHINE_CHECK_STATE_H
#define MACHINE_CHECK_STATE_H

#include "machine/block.h"
#include "machine/check/values.h"
#include "riscv/opcodes.h"

/* The operations of terms, beyond the opcodes. A term that is a note counts by being in a table. */
enum {
    OPERATION_LIST = RISCV_OPCODE_COUNT, /* Joins the operands of an opaque instruction. */
    NOTE_SINGLE,                         /* The operand is a single-precision value. */
    NOTE_COPIED,                         /* The original copies it to register `immediate`. */
};

struct symbolic_state {
    struct value_table *values; /* States that are compared must share one. */
    struct value registers[RISCV_REGISTER_COUNT];
};

/* What an instruction did, whichever registers it did it with. */
struct symbolic_step {
    struct value address; /* Of a load or a store. */
    struct value work;    /* The operation, applied to all else that it read. */
};

/* Gives each register an unknown, the same one in every state. */
void symbolic_start(struct symbolic_state *state, struct value_table *values);

/* `name` tells this instruction from every other that the state executes. */
struct symbolic_step symbolic_execute(struct symbolic_state *state,
                                      const struct machine_instruction *instruction, uint32_t name);

/* The most terms that executing an instruction adds to the table. */
size_t symbolic_term_count(const struct machine_instruction *instruction);

/* Which of the registers `among` are not certain to be equal in the two states. */
register_mask symbolic_differences(const struct symbolic_state *left,
                                   const struct symbolic_state *right, register_mask among);

static inline bool is_memory_access(const struct machine_instruction *instruction)
{
    uint8_t unit = instruction->decoded.unit;
    return unit == RISCV_UNIT_LOAD || unit == RISCV_UNIT_STORE;
}

static inline register_mask registers_written(const struct machine_instruction *instruction)
{
    return instruction->flags & MACHINE_OPAQUE ? instruction->writes & ~UINT64_C(1)
                                               : register_bit(instruction->decoded.destination);
}

#endif
