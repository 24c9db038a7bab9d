/* Integer arithmetic: RV64I, M and Zicond. */
#include "guest/hart/step.h"
#include "guest/hart/wide.h"

/* Division never traps. The two cases that would on the host have results of their own. */
static uint64_t divide(int64_t dividend, int64_t divisor)
{
    if (divisor == 0) {
        return UINT64_MAX;
    }
    return divisor == -1 ? -(uint64_t)dividend : (uint64_t)(dividend / divisor);
}

static uint64_t divide_remainder(int64_t dividend, int64_t divisor)
{
    if (divisor == 0) {
        return dividend;
    }
    return divisor == -1 ? 0 : dividend % divisor;
}

static uint64_t divide_unsigned(uint64_t dividend, uint64_t divisor)
{
    return divisor == 0 ? UINT64_MAX : dividend / divisor;
}

static uint64_t divide_unsigned_remainder(uint64_t dividend, uint64_t divisor)
{
    return divisor == 0 ? dividend : dividend % divisor;
}

/* clang-format off */
#define OPERATIONS(X)                                                                   \
    X(LUI,       i)                                                                     \
    X(AUIPC,     step->record.pc + i)                                                   \
    X(ADDI,      a + i)                                                                 \
    X(SLTI,      (int64_t)a < (int64_t)i)                                               \
    X(SLTIU,     a < i)                                                                 \
    X(XORI,      a ^ i)                                                                 \
    X(ORI,       a | i)                                                                 \
    X(ANDI,      a & i)                                                                 \
    X(SLLI,      a << i)                                                                \
    X(SRLI,      a >> i)                                                                \
    X(SRAI,      (int64_t)a >> i)                                                       \
    X(ADD,       a + b)                                                                 \
    X(SUB,       a - b)                                                                 \
    X(SLL,       a << b % 64)                                                           \
    X(SLT,       (int64_t)a < (int64_t)b)                                               \
    X(SLTU,      a < b)                                                                 \
    X(XOR,       a ^ b)                                                                 \
    X(SRL,       a >> b % 64)                                                           \
    X(SRA,       (int64_t)a >> b % 64)                                                  \
    X(OR,        a | b)                                                                 \
    X(AND,       a & b)                                                                 \
    X(ADDIW,     sign_extend_word(a + i))                                               \
    X(SLLIW,     sign_extend_word(a << i))                                              \
    X(SRLIW,     sign_extend_word((uint32_t)a >> i))                                    \
    X(SRAIW,     sign_extend_word((int32_t)a >> i))                                     \
    X(ADDW,      sign_extend_word(a + b))                                               \
    X(SUBW,      sign_extend_word(a - b))                                               \
    X(SLLW,      sign_extend_word((uint32_t)a << b % 32))                               \
    X(SRLW,      sign_extend_word((uint32_t)a >> b % 32))                               \
    X(SRAW,      sign_extend_word((int32_t)a >> b % 32))                                \
    /* M */                                                                             \
    X(MUL,       a * b)                                                                 \
    X(MULH,      (int128)(int64_t)a * (int64_t)b >> 64)                                 \
    X(MULHSU,    (int128)(int64_t)a * (int128)b >> 64)                                  \
    X(MULHU,     (uint128)a * b >> 64)                                                  \
    X(DIV,       divide((int64_t)a, (int64_t)b))                                        \
    X(DIVU,      divide_unsigned(a, b))                                                 \
    X(REM,       divide_remainder((int64_t)a, (int64_t)b))                              \
    X(REMU,      divide_unsigned_remainder(a, b))                                       \
    X(MULW,      sign_extend_word(a * b))                                               \
    X(DIVW,      sign_extend_word(divide((int32_t)a, (int32_t)b)))                      \
    X(DIVUW,     sign_extend_word(divide_unsigned((uint32_t)a, (uint32_t)b)))           \
    X(REMW,      sign_extend_word(divide_remainder((int32_t)a, (int32_t)b)))            \
    X(REMUW,     sign_extend_word(divide_unsigned_remainder((uint32_t)a, (uint32_t)b))) \
    /* Zicond */                                                                        \
    X(CZERO_EQZ, b == 0 ? 0 : a)                                                        \
    X(CZERO_NEZ, b != 0 ? 0 : a)
/* clang-format on */

OPERATIONS(DEFINE_OPERATION)

handler_table integer_handlers = {OPERATIONS(HANDLER_ROW)};
