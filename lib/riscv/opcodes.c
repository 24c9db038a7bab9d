/* The instruction and format tables as data. */
#include "riscv/opcodes.h"

#define X(name, mask, first, second, third, fourth, fifth)                                         \
    {RISCV_OPERAND_##first, RISCV_OPERAND_##second, RISCV_OPERAND_##third, RISCV_OPERAND_##fourth, \
     RISCV_OPERAND_##fifth},
const enum riscv_operand riscv_format_operands[RISCV_FORMAT_COUNT][RISCV_MAX_OPERANDS + 1] = {
    RISCV_FORMATS(X)};
#undef X

/* An enumerator must fit an int, so each mask passes through one. */
#define X(name, mask, ...) MASK_##name = (int32_t)(mask),
enum {
    RISCV_FORMATS(X)
};
#undef X

#define X(name, mnemonic, match, format, unit, access_bytes)                         \
    {mnemonic,          match,       (uint32_t)MASK_##format, RISCV_FORMAT_##format, \
     RISCV_UNIT_##unit, access_bytes},
const struct riscv_opcode_description riscv_opcodes[RISCV_OPCODE_COUNT] = {RISCV_OPCODES(X)};
#undef X

_Static_assert(RISCV_OPCODE_COUNT <= UINT8_MAX, "an instruction keeps its opcode in a byte");

const char *riscv_mnemonic(const struct riscv_instruction *instruction)
{
    return riscv_opcodes[instruction->opcode].mnemonic;
}
