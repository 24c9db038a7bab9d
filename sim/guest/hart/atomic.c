/*
 * The A extension. With one hart, atomicity is free. A word is sign-extended as it is read, which
 * keeps both its signed and its unsigned order, so both widths share their arithmetic.
 */
#include <string.h>

#include "guest/hart/step.h"

#define EITHER_WIDTH(name) RISCV_OP_##name##_W : case RISCV_OP_##name##_D

static uint64_t combine(enum riscv_opcode opcode, uint64_t old, uint64_t operand)
{
    switch (opcode) {
    case EITHER_WIDTH(AMOADD):
        return old + operand;
    case EITHER_WIDTH(AMOXOR):
        return old ^ operand;
    case EITHER_WIDTH(AMOAND):
        return old & operand;
    case EITHER_WIDTH(AMOOR):
        return old | operand;
    case EITHER_WIDTH(AMOMIN):
        return (int64_t)old < (int64_t)operand ? old : operand;
    case EITHER_WIDTH(AMOMAX):
        return (int64_t)old > (int64_t)operand ? old : operand;
    case EITHER_WIDTH(AMOMINU):
        return min_u64(old, operand);
    case EITHER_WIDTH(AMOMAXU):
        return max_u64(old, operand);
    default:
        return operand;
    }
}

static uint64_t read_value(const void *host, size_t bytes)
{
    uint64_t value = 0;
    memcpy(&value, host, bytes);
    return bytes == sizeof value ? value : sign_extend_word(value);
}

/* Returns the value for the destination register. */
static uint64_t perform(struct hart *hart, const struct riscv_instruction *instruction,
                        uint64_t address, uint8_t *host)
{
    size_t bytes = instruction->access_bytes;
    uint64_t old = read_value(host, bytes);
    uint64_t operand = read_value(&hart->registers[instruction->source2], bytes);
    bool is_reserved = hart->reserved == address;

    switch (instruction->opcode) {
    case EITHER_WIDTH(LR):
        hart->reserved = address;
        return old;
    case EITHER_WIDTH(SC):
        hart->reserved = 0;
        memcpy(host, is_reserved ? &operand : &old, bytes);
        return !is_reserved;
    default:
        operand = combine(instruction->opcode, old, operand);
        memcpy(host, &operand, bytes);
        return old;
    }
}

HANDLER(execute_atomic)
{
    const struct riscv_instruction *instruction = &step->record.instruction;
    uint64_t address = source1(hart, step);
    if (address % instruction->access_bytes != 0) {
        return raise_trap(hart, step, record, TRAP_MISALIGNED_ATOMIC, address);
    }

    bool writes = riscv_opcodes[instruction->opcode].format != RISCV_FORMAT_RESERVE;
    const struct tlb *tlb = writes ? &hart->memory.store_tlb : &hart->memory.load_tlb;
    uint8_t *host;
    if (!tlb_lookup(tlb, address, instruction->access_bytes, &host)) {
        host = memory_translate(&hart->memory, address, writes ? MAY_WRITE : MAY_READ);
    }
    if (!host) {
        return raise_trap(hart, step, record, writes ? TRAP_STORE : TRAP_LOAD, address);
    }

    record_access(step, record, address);
    set_destination(hart, step, perform(hart, instruction, address, host));
    return advance(hart, step, record);
}
