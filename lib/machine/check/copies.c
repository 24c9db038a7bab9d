#include "machine/check/copies.h"

#include "riscv/encode.h"

static bool is_copy(const struct riscv_instruction *decoded)
{
    switch (decoded->opcode) {
    case RISCV_OP_ADDI:
        return decoded->immediate == 0;
    case RISCV_OP_ADD:
    case RISCV_OP_OR:
        return decoded->source1 == RISCV_ZERO || decoded->source2 == RISCV_ZERO;
    case RISCV_OP_FSGNJ_D:
    case RISCV_OP_FSGNJ_S:
        return decoded->source1 == decoded->source2;
    case RISCV_OP_FMV_X_D:
    case RISCV_OP_FMV_D_X:
    case RISCV_OP_LD:
    case RISCV_OP_SD:
    case RISCV_OP_FLD:
    case RISCV_OP_FSD:
    case RISCV_OP_FLW:
    case RISCV_OP_FSW:
        return true;
    default:
        return false;
    }
}

/* Also refuses a register of the wrong file. */
static bool encodes(struct riscv_instruction decoded)
{
    uint32_t encoding;
    decoded.length_bytes = 4;
    return riscv_encode(&decoded, &encoding);
}

/* The base may be any register that is a known distance from sp. */
static enum check_fault find_slot(const struct routine *routine, const struct routine_block *block,
                                  const struct symbolic_state *state,
                                  const struct riscv_instruction *access, unsigned *location)
{
    struct value base = state->registers[access->source1];
    struct value sp = state->registers[RISCV_SP];
    if (!block->reaches_slots) {
        return CHECK_SLOT_UNCOVERED;
    }
    if (base.root != sp.root) {
        return CHECK_NO_SUCH_SLOT;
    }

    uint64_t frame_offset =
        base.offset - sp.offset + (uint64_t)block->stack_offset + (uint64_t)access->immediate;
    for (unsigned number = 0; number < routine->slot_count; number++) {
        const struct routine_slot *slot = &routine->slots[number];
        if ((uint64_t)slot->frame_offset == frame_offset &&
            slot->size_bytes == riscv_opcodes[access->opcode].access_bytes) {
            *location = FIRST_SLOT + number;
            return covers_slot(block, slot) ? CHECK_PASSED : CHECK_SLOT_UNCOVERED;
        }
    }
    return CHECK_NO_SUCH_SLOT;
}

enum check_fault decode_copy(const struct routine *routine, const struct routine_block *block,
                             const struct symbolic_state *state,
                             const struct machine_instruction *instruction,
                             struct decoded_copy *copy)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    if (instruction->relocation || !is_copy(decoded)) {
        return CHECK_NOT_A_COPY;
    }
    if (!encodes(*decoded)) {
        return CHECK_DOES_NOT_ENCODE;
    }

    const struct riscv_opcode_description *description = &riscv_opcodes[decoded->opcode];
    *copy = (struct decoded_copy){
        .from = decoded->source1 == RISCV_ZERO ? decoded->source2 : decoded->source1,
        .to = decoded->destination,
        .is_narrow = decoded->opcode == RISCV_OP_FSGNJ_S || description->access_bytes == 4,
    };
    switch (description->unit) {
    case RISCV_UNIT_LOAD:
        return find_slot(routine, block, state, decoded, &copy->from);
    case RISCV_UNIT_STORE:
        copy->from = decoded->source2;
        return find_slot(routine, block, state, decoded, &copy->to);
    default:
        return CHECK_PASSED;
    }
}
