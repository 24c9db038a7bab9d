#include "alias/points/span.h"

/* The greatest stride that both spans keep to. */
static int64_t common_stride(struct span left, struct span right)
{
    return (int64_t)common_divisor(magnitude(left.stride), magnitude(right.stride));
}

/* The remainder that is never negative. */
static int64_t modulo(int64_t value, int64_t divisor)
{
    int64_t rest = value % divisor;
    return rest < 0 ? rest + divisor : rest;
}

struct span span_at(int64_t offset)
{
    bool is_near = offset > -SPAN_FAR && offset < SPAN_FAR;
    return is_near ? (struct span){(int32_t)offset, (int32_t)offset, 0, (int32_t)offset}
                   : SPAN_WHOLE;
}

struct span span_between(int64_t low, int64_t high, int64_t stride, int64_t anchor)
{
    if (stride == 0) {
        return span_at(anchor);
    }
    if (stride >= SPAN_FAR) {
        return SPAN_WHOLE;
    }

    low = low <= -SPAN_FAR ? -SPAN_FAR : low + modulo(anchor - low, stride);
    high = high >= SPAN_FAR ? SPAN_FAR : high - modulo(high - anchor, stride);
    if (low >= SPAN_FAR || high <= -SPAN_FAR) {
        return SPAN_WHOLE;
    }
    if (low == high) {
        return span_at(low);
    }
    return (struct span){(int32_t)low, (int32_t)high, (int32_t)stride,
                         (int32_t)modulo(anchor, stride)};
}

/* The sum of two bounds on the side that `far` names. */
static int64_t add_bounds(int64_t left, int64_t right, int64_t far)
{
    return left == far || right == far ? far : left + right;
}

struct span span_add(struct span left, struct span right)
{
    if (span_is_zero(right)) {
        return left;
    }
    return span_between(add_bounds(left.low, right.low, -SPAN_FAR),
                        add_bounds(left.high, right.high, SPAN_FAR), common_stride(left, right),
                        left.phase + right.phase);
}

struct span span_scale(struct span span, int64_t factor)
{
    return span_between(span.low * factor, span.high * factor, span.stride * factor,
                        span.phase * factor);
}

struct span span_join(struct span left, struct span right)
{
    if (span_equals(left, right)) {
        return left;
    }
    uint64_t stride =
        common_divisor(common_stride(left, right), magnitude(left.phase - right.phase));
    return span_between(left.low < right.low ? left.low : right.low,
                        left.high > right.high ? left.high : right.high, (int64_t)stride,
                        left.phase);
}

struct span span_widen(struct span old, struct span added)
{
    struct span joined = span_join(old, added);
    return span_between(joined.low < old.low ? -SPAN_FAR : joined.low,
                        joined.high > old.high ? SPAN_FAR : joined.high, joined.stride,
                        joined.phase);
}

struct extent extent_of(struct span starts, uint64_t size_bytes)
{
    if (size_bytes == UINT64_MAX) {
        return (struct extent){SPAN_WHOLE, 1};
    }
    if (size_bytes >= SPAN_FAR) {
        return (struct extent){span_between(starts.low, SPAN_FAR, 1, 0), 1};
    }
    return (struct extent){starts, (int32_t)max_u64(size_bytes, 1)};
}

struct span extent_bytes(struct extent extent)
{
    return span_add(extent.starts, span_between(0, extent.size_bytes - 1, 1, 0));
}

static bool ends_before(struct extent first, struct extent second)
{
    return first.starts.high < SPAN_FAR && second.starts.low > -SPAN_FAR &&
           first.starts.high + first.size_bytes <= second.starts.low;
}

bool extents_overlap(struct extent first, struct extent second)
{
    if (ends_before(first, second) || ends_before(second, first)) {
        return false;
    }

    /* On a circle as long as the common stride, each must end before the other starts. */
    int64_t period = common_stride(first.starts, second.starts);
    if (period == 0) {
        return true;
    }
    int64_t ahead = modulo(second.starts.phase - first.starts.phase, period);
    return ahead < first.size_bytes || period - ahead < second.size_bytes;
}
