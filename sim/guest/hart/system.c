/* Fences, calls to the environment, and the CSRs that user mode can see. */
#include "guest/hart/host_status.h"
#include "guest/hart/step.h"
#include "riscv/encoding.h"

enum {
    FFLAGS_MASK = 0x1f,
    FRM_MASK = 0x7,
    FRM_SHIFT = 5,
};

uint32_t hart_fcsr(const struct hart *hart)
{
    return (uint32_t)hart->frm << FRM_SHIFT | hart->fflags;
}

void hart_set_fcsr(struct hart *hart, uint64_t value)
{
    hart->fflags = value & FFLAGS_MASK;
    hart->frm = value >> FRM_SHIFT & FRM_MASK;
}

/* `in_chain` counts the instructions that `retired` does not yet. False if there is no such CSR. */
static bool read_csr(struct hart *hart, int32_t csr, uint64_t in_chain, uint64_t *value)
{
    switch (csr) {
    case RISCV_CSR_FFLAGS:
    case RISCV_CSR_FCSR:
        hart->fflags |= host_flags();
        *value = csr == RISCV_CSR_FCSR ? hart_fcsr(hart) : hart->fflags;
        return true;
    case RISCV_CSR_FRM:
        *value = hart->frm;
        return true;
    case RISCV_CSR_CYCLE:
    case RISCV_CSR_INSTRET:
        *value = hart->retired + in_chain;
        return true;
    case RISCV_CSR_TIME:
        *value = hart_nanoseconds(hart) + in_chain;
        return true;
    default:
        return false;
    }
}

/* Follows a read of the same CSR. False if it is read-only. */
static bool write_csr(struct hart *hart, int32_t csr, uint64_t value)
{
    unsigned old_flags = hart->fflags;
    switch (csr) {
    case RISCV_CSR_FFLAGS:
        hart->fflags = value & FFLAGS_MASK;
        break;
    case RISCV_CSR_FRM:
        hart->frm = value & FRM_MASK;
        break;
    case RISCV_CSR_FCSR:
        hart_set_fcsr(hart, value);
        break;
    default:
        return false;
    }

    if (old_flags & ~hart->fflags) {
        host_clear_flags();
    }
    return true;
}

static uint64_t updated_csr(enum riscv_opcode opcode, uint64_t old, uint64_t operand)
{
    switch (opcode) {
    case RISCV_OP_CSRRS:
    case RISCV_OP_CSRRSI:
        return old | operand;
    case RISCV_OP_CSRRC:
    case RISCV_OP_CSRRCI:
        return old & ~operand;
    default:
        return operand;
    }
}

static HANDLER(execute_csr_access)
{
    const struct riscv_instruction *instruction = &step->record.instruction;
    enum riscv_opcode opcode = instruction->opcode;
    int32_t csr = instruction->immediate;

    /* The register and the immediate share a field. Set and clear write only if it is not 0. */
    uint32_t field = riscv_csr_immediate(instruction->encoding);
    uint64_t operand =
        riscv_opcodes[opcode].format == RISCV_FORMAT_CSR ? source1(hart, step) : field;
    bool writes = field != 0 || opcode == RISCV_OP_CSRRW || opcode == RISCV_OP_CSRRWI;

    uint64_t old;
    if (!read_csr(hart, csr, record - hart->chain_start, &old) ||
        (writes && !write_csr(hart, csr, updated_csr(opcode, old, operand)))) {
        return raise_illegal_instruction(hart, step, record);
    }
    return retire_with(hart, step, record, old);
}

/* The math library wraps every quiet comparison and rounding in these three. */
static HANDLER(read_flags)
{
    return retire_with(hart, step, record, hart->fflags | host_flags());
}

static HANDLER(swap_flags)
{
    unsigned raised = host_flags();
    unsigned old = hart->fflags | raised;
    hart->fflags = source1(hart, step) & FFLAGS_MASK;
    if (raised & ~hart->fflags) {
        host_clear_flags();
    }
    return retire_with(hart, step, record, old);
}

static HANDLER(read_rounding)
{
    return retire_with(hart, step, record, hart->frm);
}

step_handler *float_status_handler(const struct riscv_instruction *instruction)
{
    bool only_reads = instruction->opcode == RISCV_OP_CSRRS && instruction->source1 == RISCV_ZERO;
    bool swaps = instruction->opcode == RISCV_OP_CSRRW;
    if (instruction->immediate == RISCV_CSR_FFLAGS && (only_reads || swaps)) {
        return swaps ? swap_flags : read_flags;
    }
    return instruction->immediate == RISCV_CSR_FRM && only_reads ? read_rounding : NULL;
}

static HANDLER(retire_and_end_chain)
{
    *record = step->record;
    hart->pc = following_pc(step);
    return record + 1;
}

static HANDLER(execute_ecall)
{
    hart->trap = TRAP_SYSTEM_CALL;
    hart->trap_value = step->record.pc;
    return retire_and_end_chain(hart, step, record);
}

static HANDLER(execute_fence_i)
{
    hart->memory.code_changed = true;
    return retire_and_end_chain(hart, step, record);
}

static HANDLER(execute_ebreak)
{
    return raise_trap(hart, step, record, TRAP_BREAKPOINT, 0);
}

handler_table system_handlers = {
    [RISCV_OP_FENCE] = retire,
    [RISCV_OP_FENCE_I] = execute_fence_i,
    [RISCV_OP_ECALL] = execute_ecall,
    [RISCV_OP_EBREAK] = execute_ebreak,
    [RISCV_OP_CSRRW] = execute_csr_access,
    [RISCV_OP_CSRRS] = execute_csr_access,
    [RISCV_OP_CSRRC] = execute_csr_access,
    [RISCV_OP_CSRRWI] = execute_csr_access,
    [RISCV_OP_CSRRSI] = execute_csr_access,
    [RISCV_OP_CSRRCI] = execute_csr_access,
};
