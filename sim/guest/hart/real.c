/* Exact arithmetic and the one place that rounds. */
#include "guest/hart/real.h"

/* Where a normalized significand has its leading one. A sum still fits. */
enum {
    TOP_BIT = 125
};

static struct real special(enum real_kind kind, bool negative)
{
    return (struct real){.kind = kind, .negative = negative};
}

static struct real finite_number(bool negative, uint128 significand, int exponent)
{
    return (struct real){significand, exponent, significand ? REAL_FINITE : REAL_ZERO, negative};
}

static struct real invalid(struct real_context *context)
{
    context->flags |= FLAG_INVALID;
    return special(REAL_NAN, false);
}

/* Shifts right, and sets the lowest bit if any that was shifted out was set. */
static uint128 shift_sticky(uint128 value, int amount)
{
    if (amount >= 128) {
        return value != 0;
    }
    uint128 kept = value >> amount;
    return kept | (kept << amount != value);
}

static struct real normalize(struct real value, int top_bit)
{
    uint64_t high = value.significand >> 64;
    int leading = high ? 127 - __builtin_clzll(high) : 63 - __builtin_clzll(value.significand);
    int excess = leading - top_bit;
    value.significand =
        excess > 0 ? shift_sticky(value.significand, excess) : value.significand << -excess;
    value.exponent += excess;
    return value;
}

struct real real_unpack(struct real_context *context, enum float_format format, uint64_t bits)
{
    bool negative = bits & sign_bit(format);
    uint64_t magnitude = magnitude_bits(format, bits);
    if (is_signaling_bits(format, bits)) {
        return invalid(context);
    }
    if (magnitude >= infinity_bits(format)) {
        return special(is_nan_bits(format, bits) ? REAL_NAN : REAL_INFINITE, negative);
    }

    /* Subnormals share the scale of the first binade, whose exponent field is the hidden one. */
    uint64_t binade = max_u64(magnitude >> fraction_bits(format), 1) - 1;
    return finite_number(negative, magnitude - (binade << fraction_bits(format)),
                         (int)binade + minimum_exponent(format) - fraction_bits(format));
}

struct real real_from_integer(uint64_t bits, bool is_signed)
{
    bool negative = is_signed && (int64_t)bits < 0;
    return finite_number(negative, negative ? -bits : bits, 0);
}

struct real real_negate(struct real value)
{
    value.negative = !value.negative;
    return value;
}

static struct real cancelled(const struct real_context *context)
{
    return special(REAL_ZERO, context->rounding == RISCV_ROUND_DOWN);
}

/*
 * Even a product leaves 20 zeros below it once normalized. So alignment loses bits only when the
 * operands are too far apart for more than one bit to cancel.
 */
static struct real add_finite(const struct real_context *context, struct real left,
                              struct real right)
{
    left = normalize(left, TOP_BIT);
    right = normalize(right, TOP_BIT);
    int exponent = left.exponent > right.exponent ? left.exponent : right.exponent;
    uint128 first = shift_sticky(left.significand, exponent - left.exponent);
    uint128 second = shift_sticky(right.significand, exponent - right.exponent);

    if (left.negative == right.negative) {
        return finite_number(left.negative, first + second, exponent);
    }
    if (first == second) {
        return cancelled(context);
    }
    return first > second ? finite_number(left.negative, first - second, exponent)
                          : finite_number(right.negative, second - first, exponent);
}

struct real real_add(struct real_context *context, struct real left, struct real right)
{
    /* Zero, finite, infinite, NaN: each kind absorbs those before it. */
    if (left.kind != right.kind) {
        return left.kind > right.kind ? left : right;
    }
    if (left.kind == REAL_FINITE) {
        return add_finite(context, left, right);
    }
    if (left.kind == REAL_NAN || left.negative == right.negative) {
        return left;
    }
    return left.kind == REAL_ZERO ? cancelled(context) : invalid(context);
}

static bool either_is(enum real_kind kind, struct real left, struct real right)
{
    return left.kind == kind || right.kind == kind;
}

struct real real_multiply(struct real_context *context, struct real left, struct real right)
{
    bool negative = left.negative != right.negative;
    if (either_is(REAL_NAN, left, right)) {
        return special(REAL_NAN, false);
    }
    if (either_is(REAL_INFINITE, left, right)) {
        return either_is(REAL_ZERO, left, right) ? invalid(context)
                                                 : special(REAL_INFINITE, negative);
    }
    return finite_number(negative, left.significand * right.significand,
                         left.exponent + right.exponent);
}

struct real real_divide(struct real_context *context, struct real dividend, struct real divisor)
{
    bool negative = dividend.negative != divisor.negative;
    if (either_is(REAL_NAN, dividend, divisor)) {
        return special(REAL_NAN, false);
    }
    if (dividend.kind != divisor.kind) {
        if (dividend.kind == REAL_FINITE && divisor.kind == REAL_ZERO) {
            context->flags |= FLAG_DIVIDE_BY_ZERO;
        }
        return special(dividend.kind > divisor.kind ? REAL_INFINITE : REAL_ZERO, negative);
    }
    if (dividend.kind != REAL_FINITE) {
        return invalid(context);
    }

    dividend = normalize(dividend, TOP_BIT);
    uint128 quotient = dividend.significand / divisor.significand;
    bool is_inexact = quotient * divisor.significand != dividend.significand;
    return finite_number(negative, quotient | is_inexact, dividend.exponent - divisor.exponent);
}

struct real real_square_root(struct real_context *context, struct real value)
{
    if (value.kind == REAL_NAN || value.kind == REAL_ZERO) {
        return value;
    }
    if (value.negative) {
        return invalid(context);
    }
    if (value.kind == REAL_INFINITE) {
        return value;
    }

    value = normalize(value, TOP_BIT);
    if (value.exponent % 2 != 0) {
        value = normalize(value, TOP_BIT - 1);
    }

    uint64_t root = 0;
    for (uint64_t bit = UINT64_C(1) << TOP_BIT / 2; bit != 0; bit >>= 1) {
        if ((uint128)(root | bit) * (root | bit) <= value.significand) {
            root |= bit;
        }
    }
    bool is_inexact = (uint128)root * root != value.significand;
    return finite_number(false, root | is_inexact, value.exponent / 2);
}

/* `rest` is what lies beyond the last kept bit, in quarters of it: 2 is exactly a half. */
static bool rounds_away(enum riscv_rounding rounding, bool negative, bool is_odd, unsigned rest)
{
    switch (rounding) {
    case RISCV_ROUND_NEAREST_EVEN:
        return rest > 2 || (rest == 2 && is_odd);
    case RISCV_ROUND_NEAREST_AWAY:
        return rest >= 2;
    case RISCV_ROUND_DOWN:
        return rest > 0 && negative;
    case RISCV_ROUND_UP:
        return rest > 0 && !negative;
    default:
        return false;
    }
}

struct rounded {
    uint128 magnitude;
    bool is_inexact;
};

/* Rounds to a multiple of 2^exponent, which must drop at least two bits of the significand. */
static struct rounded round_to_unit(enum riscv_rounding rounding, struct real value, int exponent)
{
    uint128 quarters = shift_sticky(value.significand, exponent - value.exponent - 2);
    uint128 kept = quarters >> 2;
    unsigned rest = quarters & 3;
    return (struct rounded){kept + rounds_away(rounding, value.negative, kept & 1, rest),
                            rest != 0};
}

/* Whether a normalized value would stay below the normal range if exponents had no bound. */
static bool is_tiny(enum riscv_rounding rounding, enum float_format format, struct real value)
{
    int binade = value.exponent + TOP_BIT;
    if (binade != minimum_exponent(format) - 1) {
        return binade < minimum_exponent(format);
    }
    uint128 rounded = round_to_unit(rounding, value, binade - fraction_bits(format)).magnitude;
    return rounded < (uint128)smallest_normal(format) << 1;
}

static uint64_t round_magnitude(struct real_context *context, enum float_format format,
                                struct real value)
{
    value = normalize(value, TOP_BIT);
    int binade = value.exponent + TOP_BIT;
    if (binade < minimum_exponent(format)) {
        binade = minimum_exponent(format);
    }

    struct rounded rounded =
        round_to_unit(context->rounding, value, binade - fraction_bits(format));
    if (rounded.is_inexact) {
        context->flags |= FLAG_INEXACT;
        context->flags |= is_tiny(context->rounding, format, value) ? FLAG_UNDERFLOW : 0;
    }

    /* The hidden one, and any carry out of rounding, add themselves to the exponent field. */
    uint64_t field = binade - minimum_exponent(format);
    uint64_t bits = (field << fraction_bits(format)) + (uint64_t)rounded.magnitude;
    if (bits < infinity_bits(format)) {
        return bits;
    }

    context->flags |= FLAG_OVERFLOW | FLAG_INEXACT;
    uint64_t largest = infinity_bits(format) - 1;
    return largest + rounds_away(context->rounding, value.negative, true, 3);
}

uint64_t real_round(struct real_context *context, enum float_format format, struct real value)
{
    uint64_t sign = value.negative ? sign_bit(format) : 0;
    switch (value.kind) {
    case REAL_ZERO:
        return sign;
    case REAL_FINITE:
        return sign | round_magnitude(context, format, value);
    case REAL_INFINITE:
        return sign | infinity_bits(format);
    default:
        return canonical_nan(format);
    }
}

uint64_t real_to_integer(struct real_context *context, struct real value, int64_t minimum,
                         uint64_t maximum)
{
    if (value.kind == REAL_ZERO) {
        return 0;
    }

    bool negative = value.negative && value.kind != REAL_NAN;
    uint64_t limit = negative ? -(uint64_t)minimum : maximum;
    if (value.kind == REAL_FINITE && value.exponent < 64) {
        struct rounded rounded = round_to_unit(context->rounding, normalize(value, TOP_BIT), 0);
        if (rounded.magnitude <= limit) {
            context->flags |= rounded.is_inexact ? FLAG_INEXACT : 0;
            return negative ? -(uint64_t)rounded.magnitude : (uint64_t)rounded.magnitude;
        }
    }

    context->flags |= FLAG_INVALID;
    return negative ? (uint64_t)minimum : maximum;
}
