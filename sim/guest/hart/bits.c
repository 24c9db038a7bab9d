/* Bit manipulation: Zba, Zbb and Zbs. */
#include "guest/hart/step.h"

static uint64_t low_word(uint64_t value)
{
    return (uint32_t)value;
}

static uint64_t bit(uint64_t index)
{
    return UINT64_C(1) << index % 64;
}

static uint64_t rotate_right(uint64_t value, uint64_t amount)
{
    return value >> amount % 64 | value << -amount % 64;
}

static uint64_t rotate_word_right(uint32_t value, uint64_t amount)
{
    return sign_extend_word(value >> amount % 32 | value << -amount % 32);
}

/* Turns each byte that is not zero into 0xff. */
static uint64_t or_combine_bytes(uint64_t value)
{
    const uint64_t low_bits = 0x7f7f7f7f7f7f7f7f;
    uint64_t high_bits = (((value & low_bits) + low_bits) | value) & ~low_bits;
    return (high_bits >> 7) * 0xff;
}

/* clang-format off */
#define OPERATIONS(X)                                           \
    /* Zba */                                                   \
    X(ADD_UW,    b + low_word(a))                               \
    X(SH1ADD,    b + (a << 1))                                  \
    X(SH2ADD,    b + (a << 2))                                  \
    X(SH3ADD,    b + (a << 3))                                  \
    X(SH1ADD_UW, b + (low_word(a) << 1))                        \
    X(SH2ADD_UW, b + (low_word(a) << 2))                        \
    X(SH3ADD_UW, b + (low_word(a) << 3))                        \
    X(SLLI_UW,   low_word(a) << i)                              \
    /* Zbb */                                                   \
    X(ANDN,      a & ~b)                                        \
    X(ORN,       a | ~b)                                        \
    X(XNOR,      ~(a ^ b))                                      \
    X(MIN,       (int64_t)a < (int64_t)b ? a : b)               \
    X(MINU,      min_u64(a, b))                                 \
    X(MAX,       (int64_t)a > (int64_t)b ? a : b)               \
    X(MAXU,      max_u64(a, b))                                 \
    X(ROL,       rotate_right(a, -b))                           \
    X(ROR,       rotate_right(a, b))                            \
    X(RORI,      rotate_right(a, i))                            \
    X(ROLW,      rotate_word_right(a, -b))                      \
    X(RORW,      rotate_word_right(a, b))                       \
    X(RORIW,     rotate_word_right(a, i))                       \
    X(CLZ,       a ? __builtin_clzll(a) : 64)                   \
    X(CTZ,       a ? __builtin_ctzll(a) : 64)                   \
    X(CPOP,      __builtin_popcountll(a))                       \
    X(CLZW,      low_word(a) ? __builtin_clz((uint32_t)a) : 32) \
    X(CTZW,      low_word(a) ? __builtin_ctz((uint32_t)a) : 32) \
    X(CPOPW,     __builtin_popcount((uint32_t)a))               \
    X(SEXT_B,    (int8_t)a)                                     \
    X(SEXT_H,    (int16_t)a)                                    \
    X(ZEXT_H,    (uint16_t)a)                                   \
    X(ORC_B,     or_combine_bytes(a))                           \
    X(REV8,      __builtin_bswap64(a))                          \
    /* Zbs */                                                   \
    X(BCLR,      a & ~bit(b))                                   \
    X(BCLRI,     a & ~bit(i))                                   \
    X(BEXT,      (a & bit(b)) != 0)                             \
    X(BEXTI,     (a & bit(i)) != 0)                             \
    X(BINV,      a ^ bit(b))                                    \
    X(BINVI,     a ^ bit(i))                                    \
    X(BSET,      a | bit(b))                                    \
    X(BSETI,     a | bit(i))
/* clang-format on */

OPERATIONS(DEFINE_OPERATION)

handler_table bit_handlers = {OPERATIONS(HANDLER_ROW)};
