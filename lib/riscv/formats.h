/* Operand formats: which fields of an encoding are operands, and how assembly orders them. */
#ifndef RISCV_FORMATS_H
#define RISCV_FORMATS_H

#include "support/common.h"

enum riscv_operand {
    RISCV_OPERAND_END,
    RISCV_OPERAND_RD, /* Integer registers. */
    RISCV_OPERAND_RS1,
    RISCV_OPERAND_RS2,
    RISCV_OPERAND_FD, /* Floating-point registers. */
    RISCV_OPERAND_FS1,
    RISCV_OPERAND_FS2,
    RISCV_OPERAND_FS3,
    RISCV_OPERAND_IMMEDIATE,
    RISCV_OPERAND_SHIFT_AMOUNT,
    RISCV_OPERAND_UPPER_IMMEDIATE,
    RISCV_OPERAND_BRANCH_TARGET,
    RISCV_OPERAND_JUMP_TARGET,
    RISCV_OPERAND_LOAD_ADDRESS,     /* offset(rs1), also of jalr */
    RISCV_OPERAND_STORE_ADDRESS,    /* offset(rs1) */
    RISCV_OPERAND_BASE_ADDRESS,     /* (rs1) */
    RISCV_OPERAND_PREFETCH_ADDRESS, /* offset(rs1), with an offset that is a multiple of 32 */
    RISCV_OPERAND_CSR,
    RISCV_OPERAND_CSR_IMMEDIATE,
    RISCV_OPERAND_ROUNDING,
    RISCV_OPERAND_PREDECESSORS, /* Of a fence. */
    RISCV_OPERAND_SUCCESSORS,
};

/* X(name, mask, five operands). The mask covers the bits that identify the instruction. */
/* clang-format off */
#define RISCV_FORMATS(X)                                                       \
    X(BINARY,          0xfe00707f, RD, RS1, RS2, END, END)                     \
    X(UNARY,           0xfff0707f, RD, RS1, END, END, END)                     \
    X(IMMEDIATE,       0x0000707f, RD, RS1, IMMEDIATE, END, END)               \
    X(SHIFT,           0xfc00707f, RD, RS1, SHIFT_AMOUNT, END, END)            \
    X(SHIFT_WORD,      0xfe00707f, RD, RS1, SHIFT_AMOUNT, END, END)            \
    X(UPPER,           0x0000007f, RD, UPPER_IMMEDIATE, END, END, END)         \
    X(LOAD,            0x0000707f, RD, LOAD_ADDRESS, END, END, END)            \
    X(STORE,           0x0000707f, RS2, STORE_ADDRESS, END, END, END)          \
    X(PREFETCH,        0x01f07fff, PREFETCH_ADDRESS, END, END, END, END)       \
    X(BRANCH,          0x0000707f, RS1, RS2, BRANCH_TARGET, END, END)          \
    X(JUMP,            0x0000007f, RD, JUMP_TARGET, END, END, END)             \
    X(RESERVE,         0xf9f0707f, RD, BASE_ADDRESS, END, END, END)            \
    X(ATOMIC,          0xf800707f, RD, RS2, BASE_ADDRESS, END, END)            \
    X(CSR,             0x0000707f, RD, CSR, RS1, END, END)                     \
    X(CSR_IMMEDIATE,   0x0000707f, RD, CSR, CSR_IMMEDIATE, END, END)           \
    X(FENCE,           0x0000707f, PREDECESSORS, SUCCESSORS, END, END, END)    \
    X(FENCE_I,         0x0000707f, END, END, END, END, END)                    \
    X(BARE,            0xffffffff, END, END, END, END, END)                    \
    X(FLOAT_LOAD,      0x0000707f, FD, LOAD_ADDRESS, END, END, END)            \
    X(FLOAT_STORE,     0x0000707f, FS2, STORE_ADDRESS, END, END, END)          \
    X(FLOAT_UNARY,     0xfff0007f, FD, FS1, ROUNDING, END, END)                \
    X(FLOAT_BINARY,    0xfe00007f, FD, FS1, FS2, ROUNDING, END)                \
    X(FLOAT_TERNARY,   0x0600007f, FD, FS1, FS2, FS3, ROUNDING)                \
    X(FLOAT_SELECT,    0xfe00707f, FD, FS1, FS2, END, END)                     \
    X(FLOAT_COMPARE,   0xfe00707f, RD, FS1, FS2, END, END)                     \
    X(TO_INTEGER,      0xfff0007f, RD, FS1, ROUNDING, END, END)                \
    X(TO_FLOAT,        0xfff0007f, FD, RS1, ROUNDING, END, END)                \
    X(MOVE_TO_INTEGER, 0xfff0707f, RD, FS1, END, END, END)                     \
    X(MOVE_TO_FLOAT,   0xfff0707f, FD, RS1, END, END, END)
/* clang-format on */

enum riscv_format {
#define X(name, ...) RISCV_FORMAT_##name,
    RISCV_FORMATS(X)
#undef X
    RISCV_FORMAT_COUNT
};

enum {
    RISCV_MAX_OPERANDS = 5
};

/* Each row ends in RISCV_OPERAND_END. */
extern const enum riscv_operand riscv_format_operands[RISCV_FORMAT_COUNT][RISCV_MAX_OPERANDS + 1];

#endif
