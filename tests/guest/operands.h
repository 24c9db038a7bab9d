/* Seeded operands that crowd around the values where arithmetic goes wrong. */
#ifndef TESTS_GUEST_OPERANDS_H
#define TESTS_GUEST_OPERANDS_H

#include "harness/random.h"
#include "riscv/opcodes.h"

/* qemu 7.2 lacks Zicond, and its ctzw looks at the upper half of the register. */
extern const enum riscv_opcode beyond_qemu[3];

/* Whether qemu is an oracle for an instruction's result. */
bool is_comparable(enum riscv_opcode opcode);
bool has_operand(enum riscv_opcode opcode, enum riscv_operand wanted);

uint64_t random_integer(uint64_t *state);

/* Three register images, often related so that a result cancels, ties, or is barely tiny. */
void random_floats(uint64_t *state, bool is_double, uint64_t operands[3]);

#endif
