#include "machine/check/form.h"

#include "riscv/encode.h"
#include "riscv/opcodes.h"

bool must_stay(const struct machine_instruction *instruction)
{
    if (instruction->flags & MACHINE_PINNED) {
        return true;
    }

    switch (instruction->decoded.unit) {
    case RISCV_UNIT_BRANCH:
    case RISCV_UNIT_JUMP:
    case RISCV_UNIT_INDIRECT_JUMP:
    case RISCV_UNIT_ATOMIC:
    case RISCV_UNIT_SYSTEM:
        return true;
    default:
        return instruction->decoded.opcode == RISCV_OP_AUIPC && !instruction->relocation &&
               !(instruction->flags & MACHINE_OPAQUE);
    }
}

static bool same_operation(const struct machine_instruction *was,
                           const struct machine_instruction *now)
{
    if (was->flags & MACHINE_OPAQUE && (was->reads != now->reads || was->writes != now->writes)) {
        return false;
    }
    return was->decoded.opcode == now->decoded.opcode && was->decoded.unit == now->decoded.unit &&
           was->decoded.access_bytes == now->decoded.access_bytes &&
           was->relocation == now->relocation;
}

static bool same_operands(const struct riscv_instruction *was, const struct riscv_instruction *now)
{
    return was->destination == now->destination && was->source1 == now->source1 &&
           was->source2 == now->source2 && was->source3 == now->source3 &&
           was->immediate == now->immediate;
}

bool is_marked_verbatim(const struct machine_instruction *instructions, size_t index)
{
    uint32_t flags = MACHINE_VERBATIM | MACHINE_OPAQUE | MACHINE_GLUED | MACHINE_ORDERED;
    return instructions[index].flags & flags ||
           (index > 0 && instructions[index - 1].flags & MACHINE_GLUED);
}

/* Also refuses a register of the wrong file, or of none. */
static bool encodes(const struct machine_block *block, const struct machine_instruction *now)
{
    struct riscv_instruction decoded = now->decoded;
    if (!block->keep_lengths) {
        decoded.length_bytes = 4;
    }
    if (now->relocation) {
        decoded.immediate = 0; /* The linker fits it. */
    }

    uint32_t encoding;
    return riscv_encode(&decoded, &encoding);
}

static bool may_rename(const struct machine_block *block, unsigned from, unsigned to,
                       register_mask writable)
{
    register_mask fixed = block->fixed | register_bit(RISCV_SP);
    return register_bit(from) & ~fixed && register_bit(to) & writable & ~fixed;
}

/* All but the choice of a destination. */
static enum check_fault check_spelling(const struct machine_block *block,
                                       const struct machine_instruction *now, bool is_verbatim)
{
    const struct machine_instruction *was = &block->instructions[now->origin];
    if (!same_operation(was, now)) {
        return CHECK_OTHER_OPERATION;
    }
    if (block->keep_lengths && was->decoded.length_bytes != now->decoded.length_bytes) {
        return CHECK_DOES_NOT_ENCODE;
    }

    bool is_rewritten = !same_operands(&was->decoded, &now->decoded);
    if (is_verbatim && (is_rewritten || was->decoded.encoding != now->decoded.encoding)) {
        return CHECK_VERBATIM_CHANGED;
    }
    return is_rewritten && !encodes(block, now) ? CHECK_DOES_NOT_ENCODE : CHECK_PASSED;
}

enum check_fault check_form(const struct machine_block *block,
                            const struct machine_instruction *now, register_mask writable)
{
    const struct machine_instruction *was = &block->instructions[now->origin];
    bool is_verbatim = is_marked_verbatim(block->instructions, now->origin) || must_stay(was);
    enum check_fault fault = check_spelling(block, now, is_verbatim);
    if (fault != CHECK_PASSED) {
        return fault;
    }

    unsigned from = was->decoded.destination;
    unsigned to = now->decoded.destination;
    return from == to || may_rename(block, from, to, writable) ? CHECK_PASSED
                                                               : CHECK_FORBIDDEN_REGISTER;
}

enum check_fault check_form_in_routine(const struct machine_block *block,
                                       const struct machine_instruction *now,
                                       register_mask allocatable)
{
    const struct machine_instruction *was = &block->instructions[now->origin];
    enum check_fault fault =
        check_spelling(block, now, is_marked_verbatim(block->instructions, now->origin));
    if (fault != CHECK_PASSED) {
        return fault;
    }

    /* Whatever a jump leads to expects the link in its register. */
    bool is_link =
        was->decoded.unit == RISCV_UNIT_JUMP || was->decoded.unit == RISCV_UNIT_INDIRECT_JUMP;
    unsigned from = was->decoded.destination;
    unsigned to = now->decoded.destination;
    return from == to || (!is_link && may_rename(block, from, to, allocatable))
               ? CHECK_PASSED
               : CHECK_FORBIDDEN_REGISTER;
}
