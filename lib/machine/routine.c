#include "machine/routine.h"

#include "riscv/encode.h"

unsigned assembled_length(const struct routine *routine,
                          const struct machine_instruction *instruction)
{
    bool may_shrink = routine->has_compressed && !instruction->relocation;
    return may_shrink ? riscv_assembled_bytes(&instruction->decoded) : 4;
}

static bool is_float(unsigned number)
{
    return number >= RISCV_FIRST_FLOAT;
}

static struct machine_instruction start_copy(enum riscv_opcode opcode)
{
    const struct riscv_opcode_description *row = &riscv_opcodes[opcode];
    return (struct machine_instruction){
        .decoded = {.encoding = row->match,
                    .opcode = opcode,
                    .unit = row->unit,
                    .length_bytes = 4,
                    .access_bytes = row->access_bytes,
                    .destination = RISCV_DISCARD},
        .origin = NO_ORIGIN,
        .flags = MACHINE_COPY,
    };
}

static struct machine_instruction make_move(unsigned source, unsigned destination)
{
    static const uint8_t opcodes[2][2] = {{RISCV_OP_ADDI, RISCV_OP_FMV_D_X},
                                          {RISCV_OP_FMV_X_D, RISCV_OP_FSGNJ_D}};
    struct machine_instruction move = start_copy(opcodes[is_float(source)][is_float(destination)]);
    move.decoded.destination = destination;
    move.decoded.source1 = source;
    move.decoded.source2 = move.decoded.opcode == RISCV_OP_FSGNJ_D ? source : RISCV_ZERO;
    return move;
}

static struct machine_instruction make_access(const struct routine_block *block,
                                              const struct routine_slot *slot, unsigned number,
                                              bool is_store)
{
    static const uint8_t opcodes[3][2] = {
        {RISCV_OP_LD, RISCV_OP_SD}, {RISCV_OP_FLD, RISCV_OP_FSD}, {RISCV_OP_FLW, RISCV_OP_FSW}};
    unsigned kind = slot->size_bytes == 4 ? 2 : is_float(number);
    struct machine_instruction access = start_copy(opcodes[kind][is_store]);
    *(is_store ? &access.decoded.source2 : &access.decoded.destination) = number;
    access.decoded.source1 = RISCV_SP;
    access.decoded.immediate = slot->frame_offset - block->stack_offset;
    access.frame_offset = slot->frame_offset;
    access.flags |= MACHINE_PRIVATE | MACHINE_SPILL;
    return access;
}

struct machine_instruction make_copy(const struct routine *routine,
                                     const struct routine_block *block, unsigned source,
                                     unsigned destination)
{
    struct machine_instruction copy;
    if (source >= FIRST_SLOT) {
        copy = make_access(block, &routine->slots[source - FIRST_SLOT], destination, false);
    } else if (destination >= FIRST_SLOT) {
        copy = make_access(block, &routine->slots[destination - FIRST_SLOT], source, true);
    } else {
        copy = make_move(source, destination);
    }
    copy.decoded.length_bytes = assembled_length(routine, &copy);
    return copy;
}
