/* Places operands without asking whether they fit, and lets the decoder judge the result. */
#include "riscv/encode.h"

#include "riscv/encoding.h"
#include "riscv/opcodes.h"

/* Moves value[high:low] to bit `position` of an encoding. */
static uint32_t place(uint32_t value, unsigned high, unsigned low, unsigned position)
{
    return riscv_bits(value, high, low) << position;
}

static uint32_t operand_bits(enum riscv_operand operand,
                             const struct riscv_instruction *instruction)
{
    uint32_t value = (uint32_t)instruction->immediate;
    uint32_t source1 = place(instruction->source1, 4, 0, 15);

    switch (operand) {
    case RISCV_OPERAND_RD:
    case RISCV_OPERAND_FD:
        return place(instruction->destination, 4, 0, 7);
    case RISCV_OPERAND_RS1:
    case RISCV_OPERAND_FS1:
        return source1;
    case RISCV_OPERAND_RS2:
    case RISCV_OPERAND_FS2:
        return place(instruction->source2, 4, 0, 20);
    case RISCV_OPERAND_FS3:
        return place(instruction->source3, 4, 0, 27);
    case RISCV_OPERAND_IMMEDIATE:
    case RISCV_OPERAND_CSR:
        return place(value, 11, 0, 20);
    case RISCV_OPERAND_SHIFT_AMOUNT:
        return place(value, 5, 0, 20);
    case RISCV_OPERAND_UPPER_IMMEDIATE:
        return place(value, 31, 12, 12);
    case RISCV_OPERAND_BRANCH_TARGET:
        return place(value, 12, 12, 31) | place(value, 10, 5, 25) | place(value, 4, 1, 8) |
               place(value, 11, 11, 7);
    case RISCV_OPERAND_JUMP_TARGET:
        return place(value, 20, 20, 31) | place(value, 10, 1, 21) | place(value, 11, 11, 20) |
               place(value, 19, 12, 12);
    case RISCV_OPERAND_LOAD_ADDRESS:
        return source1 | place(value, 11, 0, 20);
    case RISCV_OPERAND_STORE_ADDRESS:
        return source1 | place(value, 11, 5, 25) | place(value, 4, 0, 7);
    case RISCV_OPERAND_BASE_ADDRESS:
        return source1 | place(instruction->encoding, 26, 25, 25); /* With aq and rl. */
    case RISCV_OPERAND_PREFETCH_ADDRESS:
        return source1 | place(value, 11, 5, 25);
    case RISCV_OPERAND_CSR_IMMEDIATE:
        return place(instruction->encoding, 19, 15, 15);
    case RISCV_OPERAND_ROUNDING:
        return place(instruction->encoding, 14, 12, 12);
    case RISCV_OPERAND_PREDECESSORS:
        return place(instruction->encoding, 31, 24, 24); /* With the fence's mode. */
    case RISCV_OPERAND_SUCCESSORS:
        return place(instruction->encoding, 23, 20, 20);
    case RISCV_OPERAND_END:
        break;
    }
    return 0;
}

static uint32_t full_encoding(const struct riscv_instruction *instruction)
{
    uint32_t word = riscv_opcodes[instruction->opcode].match;
    const enum riscv_operand *operand = riscv_operands(instruction->opcode);
    for (; *operand != RISCV_OPERAND_END; operand++) {
        word |= operand_bits(*operand, instruction);
    }
    return word;
}

/* A register field of a compressed instruction: where it is in the full word, and its width. */
#define NONE {0, 0}
#define RD(width) {7, width}
#define RS1(width) {15, width}
#define RS2(width) {20, width}

struct register_field {
    uint8_t position;
    uint8_t width_bits;
};

/* For each of the bits 12 down to 2, the bit of the immediate that it holds, or -1. */
enum {
    LAYOUT_BITS = 11
};
static const int8_t no_immediate[] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
static const int8_t small[] = {5, -1, -1, -1, -1, -1, 4, 3, 2, 1, 0};
static const int8_t upper[] = {17, -1, -1, -1, -1, -1, 16, 15, 14, 13, 12};
static const int8_t stack_step[] = {9, -1, -1, -1, -1, -1, 4, 6, 8, 7, 5};
static const int8_t stack_address[] = {5, 4, 9, 8, 7, 6, 2, 3, -1, -1, -1};
static const int8_t word_offset[] = {5, 4, 3, -1, -1, -1, 2, 6, -1, -1, -1};
static const int8_t double_offset[] = {5, 4, 3, -1, -1, -1, 7, 6, -1, -1, -1};
static const int8_t stack_load_word[] = {5, -1, -1, -1, -1, -1, 4, 3, 2, 7, 6};
static const int8_t stack_load_double[] = {5, -1, -1, -1, -1, -1, 4, 3, 8, 7, 6};
static const int8_t stack_store_word[] = {5, 4, 3, 2, 7, 6, -1, -1, -1, -1, -1};
static const int8_t stack_store_double[] = {5, 4, 3, 8, 7, 6, -1, -1, -1, -1, -1};
static const int8_t branch_offset[] = {8, 4, 3, -1, -1, -1, 7, 6, 2, 1, 5};
static const int8_t jump_offset[] = {11, 4, 9, 8, 10, 6, 7, 3, 2, 1, 5};

static const struct compressed_form {
    uint8_t opcode;
    uint16_t match;
    struct register_field at_bit7;
    struct register_field at_bit2;
    const int8_t *layout;
} forms[] = {
    {RISCV_OP_ADDI, 0x0001, RD(5), NONE, small},
    {RISCV_OP_ADDI, 0x4001, RD(5), NONE, small},
    {RISCV_OP_ADDI, 0x6101, NONE, NONE, stack_step},
    {RISCV_OP_ADDI, 0x0000, NONE, RD(3), stack_address},
    {RISCV_OP_ADDIW, 0x2001, RD(5), NONE, small},
    {RISCV_OP_LUI, 0x6001, RD(5), NONE, upper},
    {RISCV_OP_SLLI, 0x0002, RD(5), NONE, small},
    {RISCV_OP_SRLI, 0x8001, RD(3), NONE, small},
    {RISCV_OP_SRAI, 0x8401, RD(3), NONE, small},
    {RISCV_OP_ANDI, 0x8801, RD(3), NONE, small},
    {RISCV_OP_SUB, 0x8c01, RD(3), RS2(3), no_immediate},
    {RISCV_OP_XOR, 0x8c21, RD(3), RS2(3), no_immediate},
    {RISCV_OP_OR, 0x8c41, RD(3), RS2(3), no_immediate},
    {RISCV_OP_AND, 0x8c61, RD(3), RS2(3), no_immediate},
    {RISCV_OP_SUBW, 0x9c01, RD(3), RS2(3), no_immediate},
    {RISCV_OP_ADDW, 0x9c21, RD(3), RS2(3), no_immediate},
    {RISCV_OP_ADD, 0x8002, RD(5), RS2(5), no_immediate},
    {RISCV_OP_ADD, 0x9002, RD(5), RS2(5), no_immediate},
    {RISCV_OP_LW, 0x4000, RS1(3), RD(3), word_offset},
    {RISCV_OP_LD, 0x6000, RS1(3), RD(3), double_offset},
    {RISCV_OP_FLD, 0x2000, RS1(3), RD(3), double_offset},
    {RISCV_OP_SW, 0xc000, RS1(3), RS2(3), word_offset},
    {RISCV_OP_SD, 0xe000, RS1(3), RS2(3), double_offset},
    {RISCV_OP_FSD, 0xa000, RS1(3), RS2(3), double_offset},
    {RISCV_OP_LW, 0x4002, RD(5), NONE, stack_load_word},
    {RISCV_OP_LD, 0x6002, RD(5), NONE, stack_load_double},
    {RISCV_OP_FLD, 0x2002, RD(5), NONE, stack_load_double},
    {RISCV_OP_SW, 0xc002, NONE, RS2(5), stack_store_word},
    {RISCV_OP_SD, 0xe002, NONE, RS2(5), stack_store_double},
    {RISCV_OP_FSD, 0xa002, NONE, RS2(5), stack_store_double},
    {RISCV_OP_BEQ, 0xc001, RS1(3), NONE, branch_offset},
    {RISCV_OP_BNE, 0xe001, RS1(3), NONE, branch_offset},
    {RISCV_OP_JAL, 0xa001, NONE, NONE, jump_offset},
    {RISCV_OP_JALR, 0x8002, RS1(5), NONE, no_immediate},
    {RISCV_OP_JALR, 0x9002, RS1(5), NONE, no_immediate},
    {RISCV_OP_EBREAK, 0x9002, NONE, NONE, no_immediate},
};

static uint32_t register_bits(uint32_t word, struct register_field field)
{
    return word >> field.position & ((1U << field.width_bits) - 1);
}

static uint16_t fill_form(const struct compressed_form *form, uint32_t word, uint32_t immediate)
{
    uint32_t half = form->match | register_bits(word, form->at_bit7) << 7 |
                    register_bits(word, form->at_bit2) << 2;
    for (unsigned index = 0; index < LAYOUT_BITS; index++) {
        if (form->layout[index] >= 0) {
            half |= (immediate >> form->layout[index] & 1) << (12 - index);
        }
    }
    return (uint16_t)half;
}

static bool compress(const struct riscv_instruction *instruction, uint32_t word, uint32_t *encoding)
{
    for (const struct compressed_form *form = forms; form < forms + COUNT_OF(forms); form++) {
        if (form->opcode != instruction->opcode) {
            continue;
        }
        uint16_t half = fill_form(form, word, (uint32_t)instruction->immediate);
        if (riscv_expand(half) == word) {
            *encoding = half;
            return true;
        }
    }
    return false;
}

static bool decodes_to(uint32_t word, const struct riscv_instruction *wanted)
{
    struct riscv_instruction found;
    return riscv_decode(word, &found) && found.opcode == wanted->opcode &&
           found.immediate == wanted->immediate && found.destination == wanted->destination &&
           found.source1 == wanted->source1 && found.source2 == wanted->source2 &&
           found.source3 == wanted->source3;
}

bool riscv_encode(const struct riscv_instruction *instruction, uint32_t *encoding)
{
    uint32_t word = full_encoding(instruction);
    if (!decodes_to(word, instruction)) {
        return false;
    }
    if (instruction->length_bytes == 2) {
        return compress(instruction, word, encoding);
    }
    *encoding = word;
    return true;
}

/* Assemblers spell a move as c.mv, and swap sources to make the first one the destination. */
static struct riscv_instruction shortest_equivalent(struct riscv_instruction instruction)
{
    enum riscv_opcode opcode = instruction.opcode;
    bool commutes = opcode == RISCV_OP_ADD || opcode == RISCV_OP_ADDW || opcode == RISCV_OP_AND ||
                    opcode == RISCV_OP_OR || opcode == RISCV_OP_XOR;

    if (opcode == RISCV_OP_ADDI && instruction.immediate == 0 &&
        instruction.source1 != RISCV_ZERO) {
        instruction.opcode = RISCV_OP_ADD;
        instruction.source2 = instruction.source1;
        instruction.source1 = RISCV_ZERO;
    } else if (commutes && instruction.source2 == instruction.destination &&
               instruction.source1 != RISCV_ZERO) {
        instruction.source2 = instruction.source1;
        instruction.source1 = instruction.destination;
    }
    return instruction;
}

/* The compressed forms that do nothing are reserved for hints, and no assembler chooses one. */
static bool would_be_hint(const struct riscv_instruction *instruction)
{
    enum riscv_opcode opcode = instruction->opcode;
    bool is_shift = opcode == RISCV_OP_SLLI || opcode == RISCV_OP_SRLI || opcode == RISCV_OP_SRAI;
    bool is_nop = opcode == RISCV_OP_ADDI && instruction->source1 == RISCV_ZERO &&
                  instruction->immediate == 0;
    bool discards =
        riscv_opcodes[opcode].unit == RISCV_UNIT_ALU && instruction->destination == RISCV_DISCARD;
    return (is_shift && instruction->immediate == 0) || (discards && !is_nop);
}

unsigned riscv_assembled_bytes(const struct riscv_instruction *instruction)
{
    struct riscv_instruction shortest = shortest_equivalent(*instruction);
    uint32_t encoding;
    shortest.length_bytes = 2;
    return !would_be_hint(instruction) && riscv_encode(&shortest, &encoding) ? 2 : 4;
}
