/*
 * One executed instruction: all that passes from a front end to the timing model.
 *
 * A record has no branch outcome. The next record's PC is the outcome, which is all that an
 * outside trace can offer, so every front end gives the same timing.
 */
#ifndef TRACE_RECORD_H
#define TRACE_RECORD_H

#include "riscv/instruction.h"
#include "riscv/opcodes.h"

struct record {
    uint64_t pc;
    uint64_t address; /* Of the data; meaningless unless has_address(). */
    struct riscv_instruction instruction;
};

/* The address of a prefetch that can fetch nothing: its page is unmapped, or nobody knows it. */
#define NO_ADDRESS UINT64_C(0)

static inline bool has_address(const struct riscv_instruction *instruction)
{
    return instruction->access_bytes > 0 || instruction->unit == RISCV_UNIT_PREFETCH;
}

static inline bool is_control_transfer(const struct riscv_instruction *instruction)
{
    return instruction->unit >= RISCV_UNIT_BRANCH && instruction->unit <= RISCV_UNIT_INDIRECT_JUMP;
}

/* Whether a record asks for a line of the data cache without accessing it. */
static inline bool prefetches_data(const struct record *record)
{
    return record->instruction.unit == RISCV_UNIT_PREFETCH &&
           record->instruction.opcode != RISCV_OP_PREFETCH_I && record->address != NO_ADDRESS;
}

#endif
