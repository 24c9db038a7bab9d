/* Finds an encoding's row in the instruction table and extracts its operands. */
#include "riscv/encoding.h"
#include "riscv/instruction.h"
#include "riscv/opcodes.h"

static int32_t store_offset(uint32_t word)
{
    return riscv_sign_extend(riscv_bits(word, 31, 25) << 5 | riscv_bits(word, 11, 7), 12);
}

static int32_t branch_offset(uint32_t word)
{
    uint32_t offset = riscv_bits(word, 31, 31) << 12 | riscv_bits(word, 7, 7) << 11 |
                      riscv_bits(word, 30, 25) << 5 | riscv_bits(word, 11, 8) << 1;
    return riscv_sign_extend(offset, 13);
}

static int32_t jump_offset(uint32_t word)
{
    uint32_t offset = riscv_bits(word, 31, 31) << 20 | riscv_bits(word, 19, 12) << 12 |
                      riscv_bits(word, 20, 20) << 11 | riscv_bits(word, 30, 21) << 1;
    return riscv_sign_extend(offset, 21);
}

static void extract_immediate(enum riscv_operand operand, uint32_t word, int32_t *immediate)
{
    switch (operand) {
    case RISCV_OPERAND_IMMEDIATE:
    case RISCV_OPERAND_LOAD_ADDRESS:
        *immediate = riscv_sign_extend(riscv_bits(word, 31, 20), 12);
        break;
    case RISCV_OPERAND_STORE_ADDRESS:
        *immediate = store_offset(word);
        break;
    case RISCV_OPERAND_PREFETCH_ADDRESS:
        *immediate = riscv_sign_extend(riscv_bits(word, 31, 25) << 5, 12);
        break;
    case RISCV_OPERAND_SHIFT_AMOUNT:
        *immediate = (int32_t)riscv_bits(word, 25, 20);
        break;
    case RISCV_OPERAND_UPPER_IMMEDIATE:
        *immediate = (int32_t)(riscv_bits(word, 31, 12) << 12);
        break;
    case RISCV_OPERAND_BRANCH_TARGET:
        *immediate = branch_offset(word);
        break;
    case RISCV_OPERAND_JUMP_TARGET:
        *immediate = jump_offset(word);
        break;
    case RISCV_OPERAND_CSR:
        *immediate = (int32_t)riscv_bits(word, 31, 20);
        break;
    default:
        break;
    }
}

static void extract_register(enum riscv_operand operand, uint32_t word,
                             struct riscv_instruction *instruction)
{
    uint32_t destination = riscv_bits(word, 11, 7);
    switch (operand) {
    case RISCV_OPERAND_RD:
        instruction->destination = destination == RISCV_ZERO ? RISCV_DISCARD : destination;
        break;
    case RISCV_OPERAND_RS1:
    case RISCV_OPERAND_LOAD_ADDRESS:
    case RISCV_OPERAND_STORE_ADDRESS:
    case RISCV_OPERAND_BASE_ADDRESS:
    case RISCV_OPERAND_PREFETCH_ADDRESS:
        instruction->source1 = riscv_bits(word, 19, 15);
        break;
    case RISCV_OPERAND_RS2:
        instruction->source2 = riscv_bits(word, 24, 20);
        break;
    case RISCV_OPERAND_FD:
        instruction->destination = RISCV_FIRST_FLOAT + destination;
        break;
    case RISCV_OPERAND_FS1:
        instruction->source1 = RISCV_FIRST_FLOAT + riscv_bits(word, 19, 15);
        break;
    case RISCV_OPERAND_FS2:
        instruction->source2 = RISCV_FIRST_FLOAT + riscv_bits(word, 24, 20);
        break;
    case RISCV_OPERAND_FS3:
        instruction->source3 = RISCV_FIRST_FLOAT + riscv_bits(word, 31, 27);
        break;
    default:
        break;
    }
}

static bool has_reserved_rounding(uint32_t word)
{
    enum riscv_rounding rounding = riscv_rounding_field(word);
    return rounding > RISCV_ROUND_NEAREST_AWAY && rounding != RISCV_ROUND_DYNAMIC;
}

static bool extract_operands(uint32_t word, struct riscv_instruction *instruction)
{
    const enum riscv_operand *operand = riscv_operands(instruction->opcode);
    for (; *operand != RISCV_OPERAND_END; operand++) {
        if (*operand == RISCV_OPERAND_ROUNDING && has_reserved_rounding(word)) {
            return false;
        }
        extract_register(*operand, word, instruction);
        extract_immediate(*operand, word, &instruction->immediate);
    }
    return true;
}

struct riscv_instruction riscv_blank_instruction(enum riscv_opcode opcode)
{
    const struct riscv_opcode_description *row = &riscv_opcodes[opcode];
    return (struct riscv_instruction){
        .encoding = row->match,
        .opcode = opcode,
        .unit = row->unit,
        .length_bytes = 4,
        .access_bytes = row->access_bytes,
        .destination = RISCV_DISCARD,
    };
}

bool riscv_decode(uint32_t encoding, struct riscv_instruction *instruction)
{
    bool compressed = riscv_is_compressed(encoding);
    uint32_t word = compressed ? riscv_expand((uint16_t)encoding) : encoding;

    for (unsigned opcode = 0; opcode < RISCV_OPCODE_COUNT; opcode++) {
        const struct riscv_opcode_description *row = &riscv_opcodes[opcode];
        if ((word & row->mask) == row->match) {
            *instruction = riscv_blank_instruction(opcode);
            instruction->encoding = compressed ? (uint16_t)encoding : encoding;
            instruction->length_bytes = compressed ? 2 : 4;
            return extract_operands(word, instruction);
        }
    }
    return false;
}

bool riscv_is_vector(uint32_t encoding)
{
    enum {
        LOAD_FP = 0x07,
        STORE_FP = 0x27,
        OP_V = 0x57,
    };

    /* Vector loads and stores take the widths that scalar floating point leaves free. */
    uint32_t major = riscv_bits(encoding, 6, 0);
    uint32_t width = riscv_bits(encoding, 14, 12);
    return major == OP_V || ((major == LOAD_FP || major == STORE_FP) && (width == 0 || width > 4));
}
