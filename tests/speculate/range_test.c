/* Every operation on ranges, for all arcs of four bits, against the arithmetic on their members. */
#include "speculate/safety/range.h"

#include "harness/suite.h"

enum {
    WIDTH = 4,
    VALUES = 1 << WIDTH,
    ARCS = VALUES * VALUES
};

static struct range arc(unsigned number)
{
    unsigned low = number / VALUES;
    unsigned high = number % VALUES;
    return low == high ? range_exactly(WIDTH, low) : range_between(WIDTH, low, high);
}

static bool holds(struct range range, uint64_t value)
{
    return ((value - range.low) & low_bits(range.width_bits)) <= range.span &&
           (value & low_bits(range.zero_bits)) == 0;
}

/* Check records each assertion that passes, which would take minutes here. */
#define EXPECT(condition) ((condition) ? (void)0 : ck_abort_msg("%s", #condition))

static int64_t as_signed(uint64_t value)
{
    return signed_low_bits(value, WIDTH);
}

static void check_one(struct range range, uint64_t member)
{
    for (unsigned bits = 0; bits < WIDTH; bits++) {
        EXPECT(holds(range_shifted_right(range, bits, false), member >> bits));
        EXPECT(holds(range_shifted_right(range, bits, true), (uint64_t)as_signed(member) >> bits));
    }
    for (uint64_t factor = 0; factor < VALUES; factor++) {
        EXPECT(holds(range_scaled(range, factor), member * factor));
    }
    EXPECT(holds(range_resized(range, 2, true), member));
    EXPECT(holds(range_resized(range, 64, false), member));
    EXPECT(holds(range_resized(range, 64, true), as_signed(member)));
}

START_TEST(an_operation_on_one_range_holds_every_result)
{
    for (unsigned number = 0; number < ARCS; number++) {
        for (uint64_t member = 0; member < VALUES; member++) {
            if (holds(arc(number), member)) {
                check_one(arc(number), member);
            }
        }
    }
}

struct results {
    struct range sum, both, either, least, greatest, remainder, signed_remainder;
};

static void check_members(const struct results *results, uint64_t left, uint64_t right)
{
    EXPECT(holds(results->sum, left + right));
    EXPECT(holds(results->both, left & right));
    EXPECT(holds(results->either, left | right) && holds(results->either, left ^ right));
    EXPECT(holds(results->least, min_u64(left, right)));
    EXPECT(holds(results->greatest, as_signed(left) > as_signed(right) ? left : right));
    EXPECT(right == 0 || holds(results->remainder, left % right));
    EXPECT(right == 0 || holds(results->signed_remainder, as_signed(left) % as_signed(right)));
}

static void check_two(struct range left, struct range right)
{
    struct results results = {
        range_sum(left, right),
        range_and(left, right),
        range_or(left, right),
        range_minimum(left, right, false),
        range_maximum(left, right, true),
        range_remainder(left, right, false),
        range_remainder(left, right, true),
    };
    for (uint64_t first = left.low; first <= left.low + left.span; first++) {
        EXPECT(holds(range_union(left, right), first) && holds(range_union(right, left), first));
        EXPECT(!holds(right, first) || holds(range_intersection(left, right), first));
        for (uint64_t second = right.low; second <= right.low + right.span; second++) {
            check_members(&results, first % VALUES, second % VALUES);
        }
    }
}

START_TEST(an_operation_on_two_ranges_holds_every_result)
{
    for (unsigned number = 0; number < ARCS * ARCS; number++) {
        check_two(arc(number / ARCS), arc(number % ARCS));
    }
}

START_TEST(a_product_that_overflows_64_bits_may_be_anything)
{
    struct range large = range_between(64, 0, UINT64_C(1) << 62);
    ck_assert(!range_is_full(range_scaled(large, 3)));
    ck_assert(range_is_full(range_scaled(large, 4)));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_operation_on_one_range_holds_every_result);
    tcase_add_test(tests, an_operation_on_two_ranges_holds_every_result);
    tcase_add_test(tests, a_product_that_overflows_64_bits_may_be_anything);
}
