/*
 * A decoded RISC-V instruction, in the one form that the guest, the timing model and the fusion
 * rules share. A compressed instruction is decoded to its 32-bit equivalent; only its length
 * tells them apart.
 */
#ifndef RISCV_INSTRUCTION_H
#define RISCV_INSTRUCTION_H

#include "support/common.h"

/*
 * One numbering for both register files. An absent source reads as RISCV_ZERO, and an absent or
 * x0 destination is RISCV_DISCARD, so neither execution nor renaming needs a special case.
 */
enum {
    RISCV_ZERO = 0,
    RISCV_RA = 1,
    RISCV_SP = 2,
    RISCV_T0 = 5,
    RISCV_A0 = 10,
    RISCV_A7 = 17,
    RISCV_FIRST_FLOAT = 32,
    RISCV_DISCARD = 64,
    RISCV_REGISTER_COUNT,
};

/* The kind of unit that executes an instruction. */
enum riscv_unit {
    RISCV_UNIT_LOAD,  /* Plain loads, integer and floating-point. */
    RISCV_UNIT_STORE, /* Plain stores; the data is in source 2. */
    RISCV_UNIT_ALU,
    RISCV_UNIT_MULTIPLY,
    RISCV_UNIT_DIVIDE,
    RISCV_UNIT_BRANCH,        /* Conditional. */
    RISCV_UNIT_JUMP,          /* jal */
    RISCV_UNIT_INDIRECT_JUMP, /* jalr */
    RISCV_UNIT_FLOAT_ADD,
    RISCV_UNIT_FLOAT_MULTIPLY,
    RISCV_UNIT_FLOAT_FMA,
    RISCV_UNIT_FLOAT_SIMPLE, /* Compare, classify, min, max, sign injection and moves. */
    RISCV_UNIT_FLOAT_CONVERT,
    RISCV_UNIT_FLOAT_DIVIDE,
    RISCV_UNIT_FLOAT_SQRT,
    RISCV_UNIT_PREFETCH, /* A hint with an address. It is no access, and never faults. */
    RISCV_UNIT_ATOMIC,   /* lr, sc and the read-modify-write operations. */
    RISCV_UNIT_SYSTEM,   /* Fences, ecall, ebreak and CSR accesses. */
    RISCV_UNIT_COUNT,
};

struct riscv_instruction {
    uint32_t encoding;    /* As fetched; the upper half is zero when compressed. */
    int32_t immediate;    /* Sign-extended and scaled; the CSR's number for a CSR access. */
    uint8_t opcode;       /* enum riscv_opcode */
    uint8_t unit;         /* enum riscv_unit */
    uint8_t length_bytes; /* 2 or 4 */
    uint8_t access_bytes; /* 0 unless it accesses memory. */
    uint8_t destination;
    uint8_t source1; /* The base register of a memory access. */
    uint8_t source2;
    uint8_t source3;
};

/* What a load, a store or `addi` can add: twelve signed bits. */
enum {
    RISCV_LOWEST_IMMEDIATE = -2048,
    RISCV_HIGHEST_IMMEDIATE = 2047,
};

static inline bool riscv_fits_immediate(int64_t value)
{
    return value >= RISCV_LOWEST_IMMEDIATE && value <= RISCV_HIGHEST_IMMEDIATE;
}

/* The ISA's hint: a jump that writes ra or t0 is a call, and one that reads it is a return. */
static inline bool riscv_is_link_register(unsigned number)
{
    return number == RISCV_RA || number == RISCV_T0;
}

/* False for an illegal, reserved or unsupported encoding. Ignores bits past the instruction. */
bool riscv_decode(uint32_t encoding, struct riscv_instruction *instruction);

/* The mnemonic, such as "fadd.d". */
const char *riscv_mnemonic(const struct riscv_instruction *instruction);

/* The ABI name, such as "a0" or "fs1". RISCV_DISCARD is "zero". */
const char *riscv_register_name(unsigned number);

/* Writes GNU-syntax text such as "ld a0, 8(sp)". `pc` resolves the targets of branches. */
void riscv_disassemble(const struct riscv_instruction *instruction, uint64_t pc, char *text,
                       size_t text_bytes);

#endif
