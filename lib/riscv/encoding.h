/* The bits of an encoding, and the fields that a decoded instruction leaves in them. */
#ifndef RISCV_ENCODING_H
#define RISCV_ENCODING_H

#include "support/common.h"

enum riscv_rounding {
    RISCV_ROUND_NEAREST_EVEN,
    RISCV_ROUND_TOWARD_ZERO,
    RISCV_ROUND_DOWN,
    RISCV_ROUND_UP,
    RISCV_ROUND_NEAREST_AWAY,
    RISCV_ROUND_DYNAMIC = 7, /* As frm says. 5 and 6 are reserved. */
};

enum riscv_csr {
    RISCV_CSR_FFLAGS = 0x001,
    RISCV_CSR_FRM = 0x002,
    RISCV_CSR_FCSR = 0x003,
    RISCV_CSR_CYCLE = 0xc00,
    RISCV_CSR_TIME = 0xc01,
    RISCV_CSR_INSTRET = 0xc02,
};

/* encoding[high:low], in the specification's notation. */
static inline uint32_t riscv_bits(uint32_t encoding, unsigned high, unsigned low)
{
    return encoding << (31 - high) >> (31 - high + low);
}

static inline int32_t riscv_sign_extend(uint32_t value, unsigned width_bits)
{
    return (int32_t)(value << (32 - width_bits)) >> (32 - width_bits);
}

static inline bool riscv_is_compressed(uint32_t encoding)
{
    return (encoding & 3) != 3;
}

/* Of an instruction with a RISCV_OPERAND_ROUNDING. */
static inline enum riscv_rounding riscv_rounding_field(uint32_t encoding)
{
    return (enum riscv_rounding)riscv_bits(encoding, 14, 12);
}

/* Of an instruction with a RISCV_OPERAND_CSR_IMMEDIATE. */
static inline uint32_t riscv_csr_immediate(uint32_t encoding)
{
    return riscv_bits(encoding, 19, 15);
}

/* The 32-bit equivalent of a compressed encoding; or 0, which is illegal, for a reserved one. */
uint32_t riscv_expand(uint16_t compressed);

/* Whether an encoding belongs to the vector extension, which riscv_decode does not know. */
bool riscv_is_vector(uint32_t encoding);

/* The name of a privileged instruction, which riscv_decode does not know either; else NULL. */
const char *riscv_privileged_mnemonic(uint32_t encoding);

#endif
