/*
 * The fast path of floating point: handlers that compute on the host's FPU, which rounds to
 * nearest even. Conversions to and from integers, and comparisons, are served in every mode.
 *
 * Hosts differ from RISC-V in their NaNs, and some in when they report underflow. A handler that
 * meets either starts again on the exact path. That is safe because the flags which the first
 * attempt left, and which we read, are ones that the exact path raises too.
 */
#include <float.h>
#include <math.h>

#include "guest/hart/host_status.h"
#include "guest/hart/step.h"
#include "riscv/encoding.h"

#if defined(__FAST_MATH__) || FLT_EVAL_METHOD != 0
#error "the guest needs IEEE 754 arithmetic in each type's own precision"
#endif

#ifdef __x86_64__
#define HOST_HAS_FMA __builtin_cpu_supports("fma")
#define USES_FMA __attribute__((target("fma")))
#else
#define HOST_HAS_FMA true
#define USES_FMA
#endif

/* A register as the host's types see it. */
union __attribute__((may_alias)) view {
    double D;
    struct {
        float S;
        uint32_t box;
    };
    uint64_t bits;
};

static inline const union view *view_of(const struct hart *hart, unsigned number)
{
    return (const union view *)&hart->registers[number];
}

/* Whether the first `count` sources hold values in `format`. */
static inline bool are_boxed(const struct hart *hart, const struct step *step,
                             enum float_format format, unsigned count)
{
    const struct riscv_instruction *instruction = &step->record.instruction;
    uint32_t boxes = UINT32_MAX;
    if (format == FORMAT_S) {
        boxes &= count > 0 ? view_of(hart, instruction->source1)->box : boxes;
        boxes &= count > 1 ? view_of(hart, instruction->source2)->box : boxes;
        boxes &= count > 2 ? view_of(hart, instruction->source3)->box : boxes;
    }
    return LIKELY(boxes == UINT32_MAX);
}

static inline struct record *finish_S(struct hart *hart, struct step *step, struct record *record,
                                      float result)
{
    if (UNLIKELY(HOST_UNDERFLOW_AGREES ? isnan(result) : !isgreater(fabsf(result), FLT_MIN))) {
        return execute_float_exactly(hart, step, record);
    }
    union view *destination = (union view *)&hart->registers[step->record.instruction.destination];
    destination->S = result;
    destination->box = UINT32_MAX;
    return retire(hart, step, record);
}

static inline struct record *finish_D(struct hart *hart, struct step *step, struct record *record,
                                      double result)
{
    if (UNLIKELY(HOST_UNDERFLOW_AGREES ? isnan(result) : !isgreater(fabs(result), DBL_MIN))) {
        return execute_float_exactly(hart, step, record);
    }
    return retire_with(hart, step, record, (union view){.D = result}.bits);
}

/*
 * X(name, result's format, sources' format, number of floating-point sources, result).
 * The sources are A, B and C.
 */
/* clang-format off */
#define OPERATIONS(X)                               \
    X(FADD_S,    S, S, 2, A.S + B.S)                \
    X(FADD_D,    D, D, 2, A.D + B.D)                \
    X(FSUB_S,    S, S, 2, A.S - B.S)                \
    X(FSUB_D,    D, D, 2, A.D - B.D)                \
    X(FMUL_S,    S, S, 2, A.S * B.S)                \
    X(FMUL_D,    D, D, 2, A.D * B.D)                \
    X(FDIV_S,    S, S, 2, A.S / B.S)                \
    X(FDIV_D,    D, D, 2, A.D / B.D)                \
    X(FSQRT_S,   S, S, 1, sqrtf(A.S))               \
    X(FSQRT_D,   D, D, 1, sqrt(A.D))                \
    X(FCVT_S_D,  S, D, 1, (float)A.D)               \
    X(FCVT_D_S,  D, S, 1, (double)A.S)              \
    X(FCVT_S_W,  S, S, 0, (float)(int32_t)A.bits)   \
    X(FCVT_D_W,  D, D, 0, (double)(int32_t)A.bits)  \
    X(FCVT_S_WU, S, S, 0, (float)(uint32_t)A.bits)  \
    X(FCVT_D_WU, D, D, 0, (double)(uint32_t)A.bits) \
    X(FCVT_S_L,  S, S, 0, (float)(int64_t)A.bits)   \
    X(FCVT_D_L,  D, D, 0, (double)(int64_t)A.bits)  \
    X(FCVT_S_LU, S, S, 0, (float)A.bits)            \
    X(FCVT_D_LU, D, D, 0, (double)A.bits)

#define FUSED_OPERATIONS(X)                      \
    X(FMADD_S,   S, S, 3, fmaf(A.S, B.S, C.S))   \
    X(FMADD_D,   D, D, 3, fma(A.D, B.D, C.D))    \
    X(FMSUB_S,   S, S, 3, fmaf(A.S, B.S, -C.S))  \
    X(FMSUB_D,   D, D, 3, fma(A.D, B.D, -C.D))   \
    X(FNMSUB_S,  S, S, 3, fmaf(-A.S, B.S, C.S))  \
    X(FNMSUB_D,  D, D, 3, fma(-A.D, B.D, C.D))   \
    X(FNMADD_S,  S, S, 3, fmaf(-A.S, B.S, -C.S)) \
    X(FNMADD_D,  D, D, 3, fma(-A.D, B.D, -C.D))

/* X(name, source's format, lowest and highest source that it takes) */
#define TO_INTEGER(X)                    \
    X(FCVT_W_S,  S, -0x1p31, 0x1p31 - 1) \
    X(FCVT_W_D,  D, -0x1p31, 0x1p31 - 1) \
    X(FCVT_WU_S, S, 0,       0x1p31 - 1) \
    X(FCVT_WU_D, D, 0,       0x1p31 - 1) \
    X(FCVT_L_S,  S, -0x1p62, 0x1p62)     \
    X(FCVT_L_D,  D, -0x1p62, 0x1p62)     \
    X(FCVT_LU_S, S, 0,       0x1p62)     \
    X(FCVT_LU_D, D, 0,       0x1p62)

/* X(name, result's format, source) */
#define FROM_INTEGER(X)             \
    X(FCVT_S_W, S, (int32_t)A.bits) \
    X(FCVT_D_W, D, (int32_t)A.bits) \
    X(FCVT_S_L, S, (int64_t)A.bits) \
    X(FCVT_D_L, D, (int64_t)A.bits)

/* X(name, sources' format, result) */
#define COMPARISONS(X)      \
    X(FEQ_S, S, A.S == B.S) \
    X(FEQ_D, D, A.D == B.D) \
    X(FLT_S, S, A.S < B.S)  \
    X(FLT_D, D, A.D < B.D)  \
    X(FLE_S, S, A.S <= B.S) \
    X(FLE_D, D, A.D <= B.D)
/* clang-format on */

#define A (*view_of(hart, step->record.instruction.source1))
#define B (*view_of(hart, step->record.instruction.source2))
#define C (*view_of(hart, step->record.instruction.source3))

#define DEFINE_ON_HOST(name, result_format, source_format, count, result) \
    static HANDLER(execute_##name)                                        \
    {                                                                     \
        if (UNLIKELY(hart->frm != RISCV_ROUND_NEAREST_EVEN) ||            \
            !are_boxed(hart, step, FORMAT_##source_format, count)) {      \
            return execute_float_exactly(hart, step, record);             \
        }                                                                 \
        return finish_##result_format(hart, step, record, result);        \
    }

#define DEFINE_FUSED(...) USES_FMA DEFINE_ON_HOST(__VA_ARGS__)

/* What to add to an integer that was cut short by `fraction`, to round it in a valid mode. */
static inline int64_t correction(unsigned rounding, int64_t whole, double fraction)
{
    int64_t away = fraction < 0 ? -1 : 1;
    switch (rounding) {
    case RISCV_ROUND_TOWARD_ZERO:
        return 0;
    case RISCV_ROUND_DOWN:
        return -(fraction < 0);
    case RISCV_ROUND_UP:
        return fraction > 0;
    case RISCV_ROUND_NEAREST_AWAY:
        return fabs(fraction) >= 0.5 ? away : 0;
    default:
        return fabs(fraction) > 0.5 || (fabs(fraction) == 0.5 && whole % 2 != 0) ? away : 0;
    }
}

/* For a value inside the integer's range. The host need not say that the cast was inexact. */
static inline struct record *finish_integer(struct hart *hart, struct step *step,
                                            struct record *record, double value)
{
    unsigned rounding = riscv_rounding_field(step->record.instruction.encoding);
    rounding = rounding == RISCV_ROUND_DYNAMIC ? hart->frm : rounding;
    if (UNLIKELY(rounding > RISCV_ROUND_NEAREST_AWAY)) {
        return raise_illegal_instruction(hart, step, record);
    }

    int64_t whole = (int64_t)value;
    double fraction = value - (double)whole;
    hart->fflags |= fraction != 0 ? FLAG_INEXACT : 0;
    return retire_with(hart, step, record, whole + correction(rounding, whole, fraction));
}

#define DEFINE_TO_INTEGER(name, format, lowest, highest)        \
    static HANDLER(execute_##name)                              \
    {                                                           \
        if (!are_boxed(hart, step, FORMAT_##format, 1) ||       \
            !(A.format >= (lowest) && A.format <= (highest))) { \
            return execute_float_exactly(hart, step, record);   \
        }                                                       \
        return finish_integer(hart, step, record, A.format);    \
    }

/* An integer that fits the significand needs no rounding, so the mode does not matter. */
#define DEFINE_FROM_INTEGER(name, format, source)                                \
    static HANDLER(convert_small_##name)                                         \
    {                                                                            \
        int64_t largest = 2 * (int64_t)smallest_normal(FORMAT_##format);         \
        int64_t value = source;                                                  \
        if (value < -largest || value > largest) {                               \
            return execute_float_exactly(hart, step, record);                    \
        }                                                                        \
        return finish_##format(hart, step, record, (__typeof__(A.format))value); \
    }

#define CONVERT_SMALL_ROW(name, ...) [RISCV_OP_##name] = convert_small_##name,

#define DEFINE_COMPARISON(name, format, result)                                              \
    static HANDLER(execute_##name)                                                           \
    {                                                                                        \
        if (!are_boxed(hart, step, FORMAT_##format, 2) || isunordered(A.format, B.format)) { \
            return float_simple_handlers[RISCV_OP_##name](hart, step, record);               \
        }                                                                                    \
        return retire_with(hart, step, record, result);                                      \
    }

OPERATIONS(DEFINE_ON_HOST)
FUSED_OPERATIONS(DEFINE_FUSED)
TO_INTEGER(DEFINE_TO_INTEGER)
FROM_INTEGER(DEFINE_FROM_INTEGER)
COMPARISONS(DEFINE_COMPARISON)

step_handler *host_float_handler(const struct riscv_instruction *instruction)
{
    static handler_table in_any_mode = {TO_INTEGER(HANDLER_ROW) COMPARISONS(HANDLER_ROW)};
    static handler_table to_nearest = {OPERATIONS(HANDLER_ROW) FUSED_OPERATIONS(HANDLER_ROW)};
    static handler_table in_other_modes = {FROM_INTEGER(CONVERT_SMALL_ROW)};

    if (in_any_mode[instruction->opcode]) {
        return in_any_mode[instruction->opcode];
    }
    if (instruction->unit == RISCV_UNIT_FLOAT_FMA && !HOST_HAS_FMA) {
        return NULL;
    }

    enum riscv_rounding rounding = riscv_rounding_field(instruction->encoding);
    bool may_be_nearest = rounding == RISCV_ROUND_NEAREST_EVEN || rounding == RISCV_ROUND_DYNAMIC;
    return (may_be_nearest ? to_nearest : in_other_modes)[instruction->opcode];
}
