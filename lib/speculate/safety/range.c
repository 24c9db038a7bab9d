#include "speculate/safety/range.h"

static uint64_t mask_of(struct range range)
{
    return low_bits(range.width_bits);
}

/* Toggling this bit turns the order of one reading into the unsigned order. */
static uint64_t bias_of(struct range range, bool is_signed)
{
    return is_signed ? UINT64_C(1) << (range.width_bits - 1) : 0;
}

static struct range with_zero_bits(struct range range, uint64_t zero_bits)
{
    range.zero_bits = min_u64(zero_bits, range.width_bits);
    return range;
}

static struct range narrower(struct range left, struct range right)
{
    return left.span <= right.span ? left : right;
}

struct range range_between(unsigned width_bits, uint64_t low, uint64_t high)
{
    uint64_t mask = low_bits(width_bits);
    return (struct range){.width_bits = width_bits, .low = low & mask, .span = (high - low) & mask};
}

struct range range_full(unsigned width_bits)
{
    return range_between(width_bits, 0, UINT64_MAX);
}

struct range range_exactly(unsigned width_bits, uint64_t value)
{
    return with_zero_bits(range_between(width_bits, value, value),
                          value ? __builtin_ctzll(value) : 64);
}

/* Whether an arc passes from the greatest value of a reading to its least. */
static bool wraps(struct range range, bool is_signed)
{
    return range.span > mask_of(range) - (range.low ^ bias_of(range, is_signed));
}

uint64_t range_least(struct range range, bool is_signed)
{
    return wraps(range, is_signed) ? bias_of(range, is_signed) : range.low;
}

uint64_t range_greatest(struct range range, bool is_signed)
{
    return wraps(range, is_signed) ? mask_of(range) ^ bias_of(range, is_signed)
                                   : (range.low + range.span) & mask_of(range);
}

/* The shortest arc that starts where `first` does and holds both. */
static struct range cover(struct range first, struct range second)
{
    uint64_t gap = (second.low - first.low) & mask_of(first);
    if (second.span > mask_of(first) - gap) {
        return range_full(first.width_bits);
    }
    first.span = max_u64(first.span, gap + second.span);
    return first;
}

struct range range_union(struct range left, struct range right)
{
    return with_zero_bits(narrower(cover(left, right), cover(right, left)),
                          min_u64(left.zero_bits, right.zero_bits));
}

static bool contains(struct range range, uint64_t value)
{
    return ((value - range.low) & mask_of(range)) <= range.span;
}

/* The part of `inner` that follows its start, which lies in `outer`, without leaving `outer`. */
static struct range clip(struct range inner, struct range outer)
{
    inner.span = min_u64(inner.span, outer.span - ((inner.low - outer.low) & mask_of(inner)));
    return inner;
}

/* Arcs that each hold the other's start may meet twice. Those that never meet are in dead code. */
struct range range_intersection(struct range left, struct range right)
{
    struct range common = narrower(left, right);
    if (contains(left, right.low) != contains(right, left.low)) {
        common = contains(left, right.low) ? clip(right, left) : clip(left, right);
    }
    return with_zero_bits(common, max_u64(left.zero_bits, right.zero_bits));
}

struct range range_sum(struct range left, struct range right)
{
    uint64_t low = left.low + right.low;
    struct range sum = right.span > mask_of(left) - left.span
                           ? range_full(left.width_bits)
                           : range_between(left.width_bits, low, low + left.span + right.span);
    return with_zero_bits(sum, min_u64(left.zero_bits, right.zero_bits));
}

struct range range_scaled(struct range range, uint64_t factor)
{
    int64_t step = signed_low_bits(factor, range.width_bits);
    if (step == 0) {
        return range_exactly(range.width_bits, 0);
    }

    uint64_t low = (step < 0 ? range.low + range.span : range.low) * factor;
    struct range product =
        range.span > mask_of(range) / magnitude(step)
            ? range_full(range.width_bits)
            : range_between(range.width_bits, low, low + (range.span * magnitude(step)));
    return with_zero_bits(product, range.zero_bits + __builtin_ctzll(factor));
}

struct range range_and(struct range left, struct range right)
{
    uint64_t high = min_u64(range_greatest(left, false), range_greatest(right, false));
    return with_zero_bits(range_between(left.width_bits, 0, high),
                          max_u64(left.zero_bits, right.zero_bits));
}

struct range range_or(struct range left, struct range right)
{
    uint64_t first = range_greatest(left, false);
    uint64_t second = range_greatest(right, false);
    uint64_t high = (first | second) ? UINT64_MAX >> __builtin_clzll(first | second) : 0;
    if (first <= high - second) {
        high = first + second;
    }
    return with_zero_bits(range_between(left.width_bits, 0, high),
                          min_u64(left.zero_bits, right.zero_bits));
}

struct range range_shifted_right(struct range range, unsigned bits, bool is_signed)
{
    uint64_t bias = bias_of(range, is_signed);
    uint64_t low = (range_least(range, is_signed) ^ bias) >> bits;
    uint64_t high = (range_greatest(range, is_signed) ^ bias) >> bits;
    return range_between(range.width_bits, low - (bias >> bits), high - (bias >> bits));
}

static bool may_be_negative(struct range range)
{
    return signed_low_bits(range_least(range, true), range.width_bits) < 0;
}

struct range range_remainder(struct range dividend, struct range divisor, bool is_signed)
{
    if (is_signed && may_be_negative(divisor)) {
        return range_full(dividend.width_bits);
    }
    uint64_t high = range_greatest(divisor, false) - 1;
    return range_between(dividend.width_bits, is_signed && may_be_negative(dividend) ? -high : 0,
                         high);
}

/* Picks from the two least members, and from the two greatest. */
static struct range pick_ends(struct range left, struct range right, bool is_signed,
                              uint64_t (*pick)(uint64_t, uint64_t))
{
    uint64_t bias = bias_of(left, is_signed);
    uint64_t low = pick(range_least(left, is_signed) ^ bias, range_least(right, is_signed) ^ bias);
    uint64_t high =
        pick(range_greatest(left, is_signed) ^ bias, range_greatest(right, is_signed) ^ bias);
    return with_zero_bits(range_between(left.width_bits, low ^ bias, high ^ bias),
                          min_u64(left.zero_bits, right.zero_bits));
}

struct range range_minimum(struct range left, struct range right, bool is_signed)
{
    return pick_ends(left, right, is_signed, min_u64);
}

struct range range_maximum(struct range left, struct range right, bool is_signed)
{
    return pick_ends(left, right, is_signed, max_u64);
}

struct range range_resized(struct range range, unsigned width_bits, bool is_signed)
{
    uint64_t low = range.low;
    uint64_t high = low + min_u64(range.span, low_bits(width_bits));
    if (width_bits > range.width_bits) {
        uint64_t bias = bias_of(range, is_signed);
        low = (range_least(range, is_signed) ^ bias) - bias;
        high = (range_greatest(range, is_signed) ^ bias) - bias;
    }
    return with_zero_bits(range_between(width_bits, low, high), range.zero_bits);
}
