/* Prints an instruction in its expanded form, without pseudo-instruction aliases. */
#include <inttypes.h>

#include "riscv/encoding.h"
#include "riscv/instruction.h"
#include "riscv/opcodes.h"
#include "support/writer.h"

const char *riscv_register_name(unsigned number)
{
    static const char names[RISCV_REGISTER_COUNT][5] = {
        "zero", "ra",  "sp",  "gp",   "tp",   "t0",  "t1",  "t2",   "s0",   "s1",  "a0",
        "a1",   "a2",  "a3",  "a4",   "a5",   "a6",  "a7",  "s2",   "s3",   "s4",  "s5",
        "s6",   "s7",  "s8",  "s9",   "s10",  "s11", "t3",  "t4",   "t5",   "t6",  "ft0",
        "ft1",  "ft2", "ft3", "ft4",  "ft5",  "ft6", "ft7", "fs0",  "fs1",  "fa0", "fa1",
        "fa2",  "fa3", "fa4", "fa5",  "fa6",  "fa7", "fs2", "fs3",  "fs4",  "fs5", "fs6",
        "fs7",  "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11", "zero"};
    return names[number];
}

static unsigned operand_register(const struct riscv_instruction *instruction,
                                 enum riscv_operand operand)
{
    switch (operand) {
    case RISCV_OPERAND_RD:
    case RISCV_OPERAND_FD:
        return instruction->destination;
    case RISCV_OPERAND_RS1:
    case RISCV_OPERAND_FS1:
        return instruction->source1;
    case RISCV_OPERAND_RS2:
    case RISCV_OPERAND_FS2:
        return instruction->source2;
    default:
        return instruction->source3;
    }
}

static void put_csr(struct writer *out, int32_t number)
{
    static const char *const float_status[] = {"fflags", "frm", "fcsr"};
    static const char *const counters[] = {"cycle", "time", "instret"};

    if (number >= RISCV_CSR_FFLAGS && number <= RISCV_CSR_FCSR) {
        put(out, "%s", float_status[number - RISCV_CSR_FFLAGS]);
    } else if (number >= RISCV_CSR_CYCLE && number <= RISCV_CSR_INSTRET) {
        put(out, "%s", counters[number - RISCV_CSR_CYCLE]);
    } else {
        put(out, "0x%" PRIx32, (uint32_t)number);
    }
}

static void put_fence_set(struct writer *out, uint32_t set)
{
    put(out, "%s%s%s%s%s", set & 8 ? "i" : "", set & 4 ? "o" : "", set & 2 ? "r" : "",
        set & 1 ? "w" : "", set ? "" : "0");
}

static void put_operand(struct writer *out, const struct riscv_instruction *instruction,
                        enum riscv_operand operand, uint64_t pc)
{
    static const char *const roundings[] = {"rne", "rtz", "rdn", "rup", "rmm", "", "", "dyn"};
    int32_t immediate = instruction->immediate;

    switch (operand) {
    case RISCV_OPERAND_IMMEDIATE:
    case RISCV_OPERAND_SHIFT_AMOUNT:
        put(out, "%" PRId32, immediate);
        break;
    case RISCV_OPERAND_UPPER_IMMEDIATE:
        put(out, "0x%" PRIx32, (uint32_t)immediate >> 12);
        break;
    case RISCV_OPERAND_BRANCH_TARGET:
    case RISCV_OPERAND_JUMP_TARGET:
        put(out, "0x%" PRIx64, pc + immediate);
        break;
    case RISCV_OPERAND_LOAD_ADDRESS:
    case RISCV_OPERAND_STORE_ADDRESS:
    case RISCV_OPERAND_PREFETCH_ADDRESS:
        put(out, "%" PRId32 "(%s)", immediate, riscv_register_name(instruction->source1));
        break;
    case RISCV_OPERAND_BASE_ADDRESS:
        put(out, "(%s)", riscv_register_name(instruction->source1));
        break;
    case RISCV_OPERAND_CSR:
        put_csr(out, immediate);
        break;
    case RISCV_OPERAND_CSR_IMMEDIATE:
        put(out, "%" PRIu32, riscv_csr_immediate(instruction->encoding));
        break;
    case RISCV_OPERAND_ROUNDING:
        put(out, "%s", roundings[riscv_rounding_field(instruction->encoding)]);
        break;
    case RISCV_OPERAND_PREDECESSORS:
        put_fence_set(out, riscv_bits(instruction->encoding, 27, 24));
        break;
    case RISCV_OPERAND_SUCCESSORS:
        put_fence_set(out, riscv_bits(instruction->encoding, 23, 20));
        break;
    default:
        put(out, "%s", riscv_register_name(operand_register(instruction, operand)));
        break;
    }
}

/* Assemblers default to dynamic rounding, except for conversions that never round. */
static bool is_implied(const struct riscv_instruction *instruction, enum riscv_operand operand)
{
    bool is_exact = instruction->opcode == RISCV_OP_FCVT_D_S ||
                    instruction->opcode == RISCV_OP_FCVT_D_W ||
                    instruction->opcode == RISCV_OP_FCVT_D_WU;
    enum riscv_rounding implied = is_exact ? RISCV_ROUND_NEAREST_EVEN : RISCV_ROUND_DYNAMIC;
    return operand == RISCV_OPERAND_ROUNDING &&
           riscv_rounding_field(instruction->encoding) == implied;
}

static void put_instruction(struct writer *out, const struct riscv_instruction *instruction,
                            uint64_t pc)
{
    static const char *const orderings[] = {"", ".rl", ".aq", ".aqrl"};

    put(out, "%s", riscv_mnemonic(instruction));
    if (instruction->unit == RISCV_UNIT_ATOMIC) {
        put(out, "%s", orderings[riscv_bits(instruction->encoding, 26, 25)]);
    }

    const enum riscv_operand *operands = riscv_operands(instruction->opcode);
    for (size_t index = 0; operands[index] != RISCV_OPERAND_END; index++) {
        if (!is_implied(instruction, operands[index])) {
            put(out, index == 0 ? " " : ", ");
            put_operand(out, instruction, operands[index], pc);
        }
    }
}

void riscv_disassemble(const struct riscv_instruction *instruction, uint64_t pc, char *text,
                       size_t text_bytes)
{
    const uint32_t fence_tso = 0x8330000f;

    struct writer out = {.text = text, .text_bytes = text_bytes};
    const char *privileged = riscv_privileged_mnemonic(instruction->encoding);
    if (privileged) {
        put(&out, "%s", privileged);
    } else if (instruction->encoding == fence_tso) {
        put(&out, "fence.tso");
    } else {
        put_instruction(&out, instruction, pc);
    }
}
