/*
 * Handlers that compute on the host's FPU.
 *
 * Hosts differ from RISC-V in their NaNs, and some in when they report underflow. A handler that
 * meets either starts again on the exact path. That is safe because the flags which the first
 * attempt left, and which we read, are ones that the exact path raises too.
 */
#include "guest/hart/host_float.h"

#include <float.h>
#include <math.h>

#include "guest/hart/float_format.h"
#include "guest/hart/step.h"
#include "riscv/encoding.h"

#if defined(__FAST_MATH__) || FLT_EVAL_METHOD != 0
#error "the guest needs IEEE 754 arithmetic in each type's own precision"
#endif

#ifdef __x86_64__
#define HOST_UNDERFLOW_AGREES true /* It detects tininess after rounding. */
#define HOST_HAS_FMA __builtin_cpu_supports("fma")
#define USES_FMA __attribute__((target("fma")))
#else
#define HOST_UNDERFLOW_AGREES false
#define HOST_HAS_FMA true
#define USES_FMA
#endif

void host_float_enter(fenv_t *caller)
{
    fegetenv(caller);
    fesetenv(FE_DFL_ENV);
}

unsigned host_float_leave(const fenv_t *caller)
{
    unsigned flags = host_float_flags();
    fesetenv(caller);
    return flags;
}

/* An invalid operation yields a NaN, so that flag always comes from the exact path. */
unsigned host_float_flags(void)
{
    int raised = fetestexcept(FE_ALL_EXCEPT);
    return (raised & FE_INEXACT ? FLAG_INEXACT : 0) |
           (raised & FE_UNDERFLOW && HOST_UNDERFLOW_AGREES ? FLAG_UNDERFLOW : 0) |
           (raised & FE_OVERFLOW ? FLAG_OVERFLOW : 0) |
           (raised & FE_DIVBYZERO ? FLAG_DIVIDE_BY_ZERO : 0);
}

void host_float_clear_flags(void)
{
    feclearexcept(FE_ALL_EXCEPT);
}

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

/* Whether the mode is the host's, and the first `count` sources hold numbers in `format`. */
static inline bool suits_host(const struct hart *hart, const struct step *step,
                              enum float_format format, unsigned count)
{
    const struct riscv_instruction *instruction = &step->record.instruction;
    uint32_t boxes = UINT32_MAX;
    if (format == FORMAT_S) {
        boxes &= count > 0 ? view_of(hart, instruction->source1)->box : boxes;
        boxes &= count > 1 ? view_of(hart, instruction->source2)->box : boxes;
        boxes &= count > 2 ? view_of(hart, instruction->source3)->box : boxes;
    }
    return LIKELY(boxes == UINT32_MAX && hart->frm == RISCV_ROUND_NEAREST_EVEN);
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
#define TRUNCATIONS(X)               \
    X(FCVT_W_S,  S, -0x1p30, 0x1p30) \
    X(FCVT_W_D,  D, -0x1p30, 0x1p30) \
    X(FCVT_WU_S, S, 0,       0x1p30) \
    X(FCVT_WU_D, D, 0,       0x1p30) \
    X(FCVT_L_S,  S, -0x1p62, 0x1p62) \
    X(FCVT_L_D,  D, -0x1p62, 0x1p62) \
    X(FCVT_LU_S, S, 0,       0x1p62) \
    X(FCVT_LU_D, D, 0,       0x1p62)
/* clang-format on */

#define A (*view_of(hart, step->record.instruction.source1))
#define B (*view_of(hart, step->record.instruction.source2))
#define C (*view_of(hart, step->record.instruction.source3))

#define DEFINE_ON_HOST(name, result_format, source_format, count, result) \
    static HANDLER(execute_##name)                                        \
    {                                                                     \
        if (!suits_host(hart, step, FORMAT_##source_format, count)) {     \
            return execute_float_exactly(hart, step, record);             \
        }                                                                 \
        return finish_##result_format(hart, step, record, result);        \
    }

#define DEFINE_FUSED(...) USES_FMA DEFINE_ON_HOST(__VA_ARGS__)

/* A cast in C, well inside the integer's range. The host need not say that it was inexact. */
#define DEFINE_TRUNCATION(name, format, lowest, highest)               \
    static HANDLER(execute_##name)                                     \
    {                                                                  \
        if (!suits_host(hart, step, FORMAT_##format, 1) ||             \
            !(A.format >= (lowest) && A.format <= (highest))) {        \
            return execute_float_exactly(hart, step, record);          \
        }                                                              \
        int64_t result = (int64_t)A.format;                            \
        hart->fflags |= (double)result != A.format ? FLAG_INEXACT : 0; \
        return retire_with(hart, step, record, result);                \
    }

OPERATIONS(DEFINE_ON_HOST)
FUSED_OPERATIONS(DEFINE_FUSED)
TRUNCATIONS(DEFINE_TRUNCATION)

step_handler *host_float_handler(const struct riscv_instruction *instruction)
{
    static handler_table to_nearest = {OPERATIONS(HANDLER_ROW) FUSED_OPERATIONS(HANDLER_ROW)};
    static handler_table toward_zero = {TRUNCATIONS(HANDLER_ROW)};

    if (instruction->unit == RISCV_UNIT_FLOAT_FMA && !HOST_HAS_FMA) {
        return NULL;
    }
    switch (riscv_rounding_field(instruction->encoding)) {
    case RISCV_ROUND_NEAREST_EVEN:
    case RISCV_ROUND_DYNAMIC:
        return to_nearest[instruction->opcode];
    case RISCV_ROUND_TOWARD_ZERO:
        return toward_zero[instruction->opcode];
    default:
        return NULL;
    }
}
