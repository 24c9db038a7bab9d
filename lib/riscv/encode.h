/* From a decoded instruction, perhaps with new registers or a new immediate, back to its bits. */
#ifndef RISCV_ENCODE_H
#define RISCV_ENCODE_H

#include "riscv/instruction.h"

/*
 * Encodes an instruction in its own `length_bytes`. False if an operand does not fit that length.
 * The fields that decoding leaves in `encoding`, such as the rounding mode, are taken from there.
 */
bool riscv_encode(const struct riscv_instruction *instruction, uint32_t *encoding);

#endif
