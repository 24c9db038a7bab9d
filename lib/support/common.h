/* Small macros and functions that every part needs. */
#ifndef SUPPORT_COMMON_H
#define SUPPORT_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define PRINTF_FORMAT(format_index, first_argument) \
    __attribute__((format(printf, format_index, first_argument)))

static inline uint64_t min_u64(uint64_t left, uint64_t right)
{
    return left < right ? left : right;
}

static inline uint64_t max_u64(uint64_t left, uint64_t right)
{
    return left > right ? left : right;
}

static inline uint64_t add_saturating(uint64_t left, uint64_t right)
{
    return left + min_u64(right, UINT64_MAX - left);
}

static inline uint64_t multiply_saturating(uint64_t left, uint64_t right)
{
    uint64_t product;
    return __builtin_mul_overflow(left, right, &product) ? UINT64_MAX : product;
}

/* `amount * part / whole`, but at most `amount`. */
static inline uint64_t proportion_of(uint64_t amount, uint64_t part, uint64_t whole)
{
    return part >= whole ? amount
                         : (uint64_t)(__extension__(unsigned __int128) amount * part / whole);
}

static inline uint64_t magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

/* The greatest one, or zero if both numbers are. */
static inline uint64_t common_divisor(uint64_t left, uint64_t right)
{
    while (right != 0) {
        uint64_t rest = left % right;
        left = right;
        right = rest;
    }
    return left;
}

static inline bool is_power_of_two(uint64_t value)
{
    return value != 0 && (value & (value - 1)) == 0;
}

/* The smallest power of two that is at least `value`, which must not exceed 2^63. */
static inline uint64_t round_up_to_power_of_two(uint64_t value)
{
    return value <= 1 ? 1 : UINT64_C(1) << (64 - __builtin_clzll(value - 1));
}

#endif
