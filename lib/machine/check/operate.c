#include "machine/check/operate.h"

#include <string.h>

static bool commutes(enum riscv_opcode opcode)
{
    static const bool table[RISCV_OPCODE_COUNT] = {
        [RISCV_OP_ADD] = true,      [RISCV_OP_ADDW] = true,     [RISCV_OP_MUL] = true,
        [RISCV_OP_MULW] = true,     [RISCV_OP_MULH] = true,     [RISCV_OP_MULHU] = true,
        [RISCV_OP_AND] = true,      [RISCV_OP_OR] = true,       [RISCV_OP_XOR] = true,
        [RISCV_OP_XNOR] = true,     [RISCV_OP_MIN] = true,      [RISCV_OP_MINU] = true,
        [RISCV_OP_MAX] = true,      [RISCV_OP_MAXU] = true,     [RISCV_OP_BEQ] = true,
        [RISCV_OP_BNE] = true,      [RISCV_OP_FADD_S] = true,   [RISCV_OP_FADD_D] = true,
        [RISCV_OP_FMUL_S] = true,   [RISCV_OP_FMUL_D] = true,   [RISCV_OP_FMIN_S] = true,
        [RISCV_OP_FMIN_D] = true,   [RISCV_OP_FMAX_S] = true,   [RISCV_OP_FMAX_D] = true,
        [RISCV_OP_FEQ_S] = true,    [RISCV_OP_FEQ_D] = true,    [RISCV_OP_FMADD_S] = true,
        [RISCV_OP_FMADD_D] = true,  [RISCV_OP_FMSUB_S] = true,  [RISCV_OP_FMSUB_D] = true,
        [RISCV_OP_FNMADD_S] = true, [RISCV_OP_FNMADD_D] = true, [RISCV_OP_FNMSUB_S] = true,
        [RISCV_OP_FNMSUB_D] = true,
    };
    return table[opcode];
}

/* Any total order of values serves. x0 comes first, as it does in c.mv. */
static bool sources_are_sorted(const struct symbolic_state *state,
                               const struct riscv_instruction *decoded)
{
    struct value first = state->registers[decoded->source1];
    struct value second = state->registers[decoded->source2];
    if (values_equal(first, second)) {
        return decoded->source1 <= decoded->source2;
    }
    return first.root != second.root ? first.root < second.root : first.offset < second.offset;
}

struct symbolic_step operate(struct symbolic_state *state, struct machine_instruction instruction,
                             uint32_t origin)
{
    struct riscv_instruction *decoded = &instruction.decoded;
    if (!(instruction.flags & MACHINE_OPAQUE) && commutes(decoded->opcode) &&
        !sources_are_sorted(state, decoded)) {
        uint8_t first = decoded->source1;
        decoded->source1 = decoded->source2;
        decoded->source2 = first;
    }
    return symbolic_execute(state, &instruction, origin);
}

/* A mnemonic's last suffix gives the type of its sources. fsw and fmv.x.w take any bits. */
static bool reads_singles(const struct riscv_instruction *decoded)
{
    const char *suffix = strrchr(riscv_opcodes[decoded->opcode].mnemonic, '.');
    return suffix && suffix[1] == 's';
}

/* Its first suffix gives the type of a floating-point result. */
static bool writes_single(const struct riscv_instruction *decoded)
{
    const char *suffix = strchr(riscv_opcodes[decoded->opcode].mnemonic, '.');
    return decoded->opcode == RISCV_OP_FLW || (suffix && (suffix[1] == 's' || suffix[1] == 'w'));
}

void note_single(struct value_table *values, struct value value)
{
    (void)value_of_term(values, &(struct term){NOTE_SINGLE, .operands = {value}});
}

bool is_single(const struct value_table *values, struct value value)
{
    return value_table_has(values, &(struct term){NOTE_SINGLE, .operands = {value}});
}

static void note_single_in(struct symbolic_state *state, unsigned number)
{
    if (number >= RISCV_FIRST_FLOAT && number < RISCV_DISCARD) {
        note_single(state->values, state->registers[number]);
    }
}

struct symbolic_step operate_and_note(struct symbolic_state *state,
                                      const struct machine_instruction *instruction,
                                      uint32_t origin)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    bool is_known = !(instruction->flags & MACHINE_OPAQUE);

    if (is_known && reads_singles(decoded)) {
        note_single_in(state, decoded->source1);
        note_single_in(state, decoded->source2);
        note_single_in(state, decoded->source3);
    }
    struct symbolic_step step = operate(state, *instruction, origin);
    if (is_known && writes_single(decoded)) {
        note_single_in(state, decoded->destination);
    }
    return step;
}
