/* From a decoded instruction, perhaps with new registers or a new immediate, back to its bits. */
#ifndef RISCV_ENCODE_H
#define RISCV_ENCODE_H

#include "riscv/instruction.h"

/*
 * Encodes an instruction in its own `length_bytes`. False if an operand does not fit that length.
 * The fields that decoding leaves in `encoding`, such as the rounding mode, are taken from there.
 */
bool riscv_encode(const struct riscv_instruction *instruction, uint32_t *encoding);

/*
 * 2 if an assembler that has the C extension shortens the instruction, and 4 if not. Its own
 * `length_bytes` is ignored, its immediate must be a number, and a target is taken to be near.
 * Where LLVM and GNU as differ, which is only for idioms of x0 that no compiler writes, it is 4.
 */
unsigned riscv_assembled_bytes(const struct riscv_instruction *instruction);

#endif
