/* Floating-point instructions that never round. They work on bits, without the host's FPU. */
#include "guest/hart/float_format.h"
#include "guest/hart/step.h"

static inline uint64_t with_sign(enum float_format format, uint64_t value, uint64_t sign)
{
    return box(format, magnitude_bits(format, value) | (sign & sign_bit(format)));
}

/* An integer that sorts as the number does, with both zeros equal. */
static inline int64_t rank(enum float_format format, uint64_t bits)
{
    int64_t magnitude = (int64_t)magnitude_bits(format, bits);
    return bits & sign_bit(format) ? -magnitude : magnitude;
}

enum nan_policy {
    QUIET,     /* Only a signaling NaN is invalid. */
    SIGNALING, /* Any NaN is. */
};

static inline bool are_ordered(struct hart *hart, enum float_format format, uint64_t a, uint64_t b,
                               enum nan_policy policy)
{
    if (LIKELY(!is_nan_bits(format, a) && !is_nan_bits(format, b))) {
        return true;
    }
    if (policy == SIGNALING || is_signaling_bits(format, a) || is_signaling_bits(format, b)) {
        hart->fflags |= FLAG_INVALID;
    }
    return false;
}

/* A number beats a NaN, and -0 is less than +0. */
static inline uint64_t extreme(struct hart *hart, enum float_format format, uint64_t a, uint64_t b,
                               bool wants_greater)
{
    if (!are_ordered(hart, format, a, b, QUIET)) {
        uint64_t number = is_nan_bits(format, a) ? b : a;
        return box(format, is_nan_bits(format, number) ? canonical_nan(format) : number);
    }

    /* As unsigned integers, two numbers are in reverse order unless both are positive. */
    bool is_greater = (a | b) & sign_bit(format) ? a < b : a > b;
    return box(format, is_greater == wants_greater ? a : b);
}

/* Bits 0 to 7 run from negative to positive infinity; 8 and 9 are the two kinds of NaN. */
static uint64_t classify(enum float_format format, uint64_t bits)
{
    if (is_nan_bits(format, bits)) {
        return is_signaling_bits(format, bits) ? 1U << 8 : 1U << 9;
    }

    uint64_t magnitude = magnitude_bits(format, bits);
    unsigned size = (magnitude > 0) + (magnitude >= smallest_normal(format)) +
                    (magnitude == infinity_bits(format));
    return bits & sign_bit(format) ? 1U << (3 - size) : 1U << (4 + size);
}

/* Of the unboxed sources `a` and `b` in the format `f`. */
/* clang-format off */
#define OPERATIONS(X)                                                            \
    X(FSGNJ,  with_sign(f, a, b))                                                \
    X(FSGNJN, with_sign(f, a, ~b))                                               \
    X(FSGNJX, with_sign(f, a, a ^ b))                                            \
    X(FMIN,   extreme(hart, f, a, b, false))                                     \
    X(FMAX,   extreme(hart, f, a, b, true))                                      \
    X(FEQ,    are_ordered(hart, f, a, b, QUIET) && rank(f, a) == rank(f, b))     \
    X(FLT,    are_ordered(hart, f, a, b, SIGNALING) && rank(f, a) < rank(f, b))  \
    X(FLE,    are_ordered(hart, f, a, b, SIGNALING) && rank(f, a) <= rank(f, b)) \
    X(FCLASS, classify(f, a))

#define MOVES(X)                    \
    X(FMV_X_W, sign_extend_word(a)) \
    X(FMV_W_X, box(FORMAT_S, a))    \
    X(FMV_X_D, a)                   \
    X(FMV_D_X, a)
/* clang-format on */

#define DEFINE_IN_FORMAT(name, format, result)                              \
    static HANDLER(execute_##name)                                          \
    {                                                                       \
        const enum float_format f = format;                                 \
        uint64_t a = unbox(f, source1(hart, step));                         \
        __attribute__((unused)) uint64_t b = unbox(f, source2(hart, step)); \
        return retire_with(hart, step, record, result);                     \
    }

#define DEFINE_IN_BOTH_FORMATS(name, result)     \
    DEFINE_IN_FORMAT(name##_S, FORMAT_S, result) \
    DEFINE_IN_FORMAT(name##_D, FORMAT_D, result)

#define BOTH_ROWS(name, ...) HANDLER_ROW(name##_S, ) HANDLER_ROW(name##_D, )

OPERATIONS(DEFINE_IN_BOTH_FORMATS)
MOVES(DEFINE_OPERATION)

handler_table float_simple_handlers = {OPERATIONS(BOTH_ROWS) MOVES(HANDLER_ROW)};
