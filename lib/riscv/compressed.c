/*
 * Expands the C extension to 32-bit encodings. Hints expand to the no-ops that they are;
 * reserved encodings expand to ILLEGAL.
 */
#include "riscv/encoding.h"
#include "riscv/instruction.h"
#include "riscv/opcodes.h"

enum {
    ILLEGAL = 0
};

static uint32_t register_type(enum riscv_opcode opcode, uint32_t rd, uint32_t rs1, uint32_t rs2)
{
    return riscv_opcodes[opcode].match | rd << 7 | rs1 << 15 | rs2 << 20;
}

static uint32_t immediate_type(enum riscv_opcode opcode, uint32_t rd, uint32_t rs1, uint32_t value)
{
    return register_type(opcode, rd, rs1, 0) | value << 20;
}

static uint32_t store_type(enum riscv_opcode opcode, uint32_t data, uint32_t base, uint32_t offset)
{
    return register_type(opcode, riscv_bits(offset, 4, 0), base, data) | offset >> 5 << 25;
}

/* Moves half[high:low] to bit `position` of an immediate. */
static uint32_t field(uint32_t half, unsigned high, unsigned low, unsigned position)
{
    return riscv_bits(half, high, low) << position;
}

/* The three-bit register fields name x8 to x15. */
static uint32_t short_register(uint32_t half, unsigned low)
{
    return 8 + riscv_bits(half, low + 2, low);
}

static uint32_t six_bits(uint32_t half)
{
    return field(half, 12, 12, 5) | field(half, 6, 2, 0);
}

static uint32_t expand_stack_address(uint32_t half)
{
    uint32_t offset = field(half, 12, 11, 4) | field(half, 10, 7, 6) | field(half, 6, 6, 2) |
                      field(half, 5, 5, 3);
    return offset ? immediate_type(RISCV_OP_ADDI, short_register(half, 2), RISCV_SP, offset)
                  : ILLEGAL;
}

static uint32_t expand_quadrant0(uint32_t half)
{
    uint32_t data = short_register(half, 2);
    uint32_t base = short_register(half, 7);
    uint32_t word_offset = field(half, 12, 10, 3) | field(half, 6, 6, 2) | field(half, 5, 5, 6);
    uint32_t double_offset = field(half, 12, 10, 3) | field(half, 6, 5, 6);

    switch (riscv_bits(half, 15, 13)) {
    case 0:
        return expand_stack_address(half);
    case 1:
        return immediate_type(RISCV_OP_FLD, data, base, double_offset);
    case 2:
        return immediate_type(RISCV_OP_LW, data, base, word_offset);
    case 3:
        return immediate_type(RISCV_OP_LD, data, base, double_offset);
    case 5:
        return store_type(RISCV_OP_FSD, data, base, double_offset);
    case 6:
        return store_type(RISCV_OP_SW, data, base, word_offset);
    case 7:
        return store_type(RISCV_OP_SD, data, base, double_offset);
    default:
        return ILLEGAL;
    }
}

/* c.lui, or c.addi16sp where the destination is sp. */
static uint32_t expand_upper(uint32_t half, uint32_t rd)
{
    if (six_bits(half) == 0) {
        return ILLEGAL;
    }
    if (rd != RISCV_SP) {
        uint32_t upper = riscv_sign_extend(six_bits(half), 6);
        return register_type(RISCV_OP_LUI, rd, 0, 0) | upper << 12;
    }

    uint32_t step = field(half, 12, 12, 9) | field(half, 6, 6, 4) | field(half, 5, 5, 6) |
                    field(half, 4, 3, 7) | field(half, 2, 2, 5);
    return immediate_type(RISCV_OP_ADDI, rd, rd, riscv_sign_extend(step, 10));
}

static uint32_t expand_arithmetic(uint32_t half)
{
    static const enum riscv_opcode binary[] = {RISCV_OP_SUB, RISCV_OP_XOR,  RISCV_OP_OR,
                                               RISCV_OP_AND, RISCV_OP_SUBW, RISCV_OP_ADDW};
    uint32_t rd = short_register(half, 7);
    uint32_t choice = field(half, 12, 12, 2) | field(half, 6, 5, 0);

    switch (riscv_bits(half, 11, 10)) {
    case 0:
        return immediate_type(RISCV_OP_SRLI, rd, rd, six_bits(half));
    case 1:
        return immediate_type(RISCV_OP_SRAI, rd, rd, six_bits(half));
    case 2:
        return immediate_type(RISCV_OP_ANDI, rd, rd, riscv_sign_extend(six_bits(half), 6));
    default:
        return choice < COUNT_OF(binary)
                   ? register_type(binary[choice], rd, rd, short_register(half, 2))
                   : ILLEGAL;
    }
}

static uint32_t expand_jump(uint32_t half)
{
    uint32_t low = field(half, 11, 11, 4) | field(half, 10, 9, 8) | field(half, 8, 8, 10) |
                   field(half, 7, 7, 6) | field(half, 6, 6, 7) | field(half, 5, 3, 1) |
                   field(half, 2, 2, 5);
    uint32_t offset = riscv_sign_extend(field(half, 12, 12, 11) | low, 12);
    return riscv_opcodes[RISCV_OP_JAL].match | field(offset, 20, 20, 31) |
           field(offset, 10, 1, 21) | field(offset, 11, 11, 20) | field(offset, 19, 12, 12);
}

static uint32_t expand_branch(enum riscv_opcode opcode, uint32_t half)
{
    uint32_t low =
        field(half, 11, 10, 3) | field(half, 6, 5, 6) | field(half, 4, 3, 1) | field(half, 2, 2, 5);
    uint32_t offset = riscv_sign_extend(field(half, 12, 12, 8) | low, 9);
    return register_type(opcode, 0, short_register(half, 7), RISCV_ZERO) |
           field(offset, 12, 12, 31) | field(offset, 10, 5, 25) | field(offset, 4, 1, 8) |
           field(offset, 11, 11, 7);
}

static uint32_t expand_quadrant1(uint32_t half)
{
    uint32_t rd = riscv_bits(half, 11, 7);
    uint32_t immediate = riscv_sign_extend(six_bits(half), 6);

    switch (riscv_bits(half, 15, 13)) {
    case 0:
        return immediate_type(RISCV_OP_ADDI, rd, rd, immediate);
    case 1:
        return rd ? immediate_type(RISCV_OP_ADDIW, rd, rd, immediate) : ILLEGAL;
    case 2:
        return immediate_type(RISCV_OP_ADDI, rd, RISCV_ZERO, immediate);
    case 3:
        return expand_upper(half, rd);
    case 4:
        return expand_arithmetic(half);
    case 5:
        return expand_jump(half);
    case 6:
        return expand_branch(RISCV_OP_BEQ, half);
    default:
        return expand_branch(RISCV_OP_BNE, half);
    }
}

/* c.mv, c.add, c.jr, c.jalr and c.ebreak differ in one bit and in which registers are x0. */
static uint32_t expand_register_group(uint32_t half, uint32_t rd, uint32_t rs2)
{
    bool adds_or_links = riscv_bits(half, 12, 12);
    if (rs2 != RISCV_ZERO) {
        return register_type(RISCV_OP_ADD, rd, adds_or_links ? rd : RISCV_ZERO, rs2);
    }
    if (rd != RISCV_ZERO) {
        return immediate_type(RISCV_OP_JALR, adds_or_links ? RISCV_RA : RISCV_ZERO, rd, 0);
    }
    return adds_or_links ? riscv_opcodes[RISCV_OP_EBREAK].match : ILLEGAL;
}

static uint32_t expand_quadrant2(uint32_t half)
{
    uint32_t rd = riscv_bits(half, 11, 7);
    uint32_t rs2 = riscv_bits(half, 6, 2);
    uint32_t load_word = field(half, 12, 12, 5) | field(half, 6, 4, 2) | field(half, 3, 2, 6);
    uint32_t load_double = field(half, 12, 12, 5) | field(half, 6, 5, 3) | field(half, 4, 2, 6);
    uint32_t store_word = field(half, 12, 9, 2) | field(half, 8, 7, 6);
    uint32_t store_double = field(half, 12, 10, 3) | field(half, 9, 7, 6);

    switch (riscv_bits(half, 15, 13)) {
    case 0:
        return immediate_type(RISCV_OP_SLLI, rd, rd, six_bits(half));
    case 1:
        return immediate_type(RISCV_OP_FLD, rd, RISCV_SP, load_double);
    case 2:
        return rd ? immediate_type(RISCV_OP_LW, rd, RISCV_SP, load_word) : ILLEGAL;
    case 3:
        return rd ? immediate_type(RISCV_OP_LD, rd, RISCV_SP, load_double) : ILLEGAL;
    case 4:
        return expand_register_group(half, rd, rs2);
    case 5:
        return store_type(RISCV_OP_FSD, rs2, RISCV_SP, store_double);
    case 6:
        return store_type(RISCV_OP_SW, rs2, RISCV_SP, store_word);
    default:
        return store_type(RISCV_OP_SD, rs2, RISCV_SP, store_double);
    }
}

uint32_t riscv_expand(uint16_t compressed)
{
    switch (riscv_bits(compressed, 1, 0)) {
    case 0:
        return expand_quadrant0(compressed);
    case 1:
        return expand_quadrant1(compressed);
    case 2:
        return expand_quadrant2(compressed);
    default:
        return ILLEGAL;
    }
}
