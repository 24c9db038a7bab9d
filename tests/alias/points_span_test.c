/* The arithmetic of spans against lists of their offsets. */
#include "alias/points/span.h"
#include "harness/random.h"
#include "harness/suite.h"

enum {
    TRIALS = 4000,
    SAMPLES = 6,
};

/* A span, and some offsets that it must hold: all of them, if it is bounded. */
struct example {
    struct span span;
    int64_t offsets[SAMPLES];
};

static int64_t pick(uint64_t *random, int64_t bound)
{
    return (int64_t)random_below(random, (uint64_t)bound);
}

/* Near zero, or near where bounds are dropped. */
static struct example pick_example(uint64_t *random)
{
    int64_t centre = pick(random, 4) ? 0 : (pick(random, 5) - 2) * (SPAN_FAR / 2);
    int64_t first = centre + pick(random, 48) - 24;
    int64_t stride = pick(random, 13);
    int64_t count = 1 + pick(random, SAMPLES);

    struct example example;
    for (int64_t index = 0; index < SAMPLES; index++) {
        example.offsets[index] = first + index % count * stride;
    }
    int64_t low = first;
    int64_t high = example.offsets[count - 1];
    if (pick(random, 4) == 0) {
        low = -SPAN_FAR;
        example.offsets[0] -= stride * SPAN_FAR;
    }
    if (pick(random, 4) == 0) {
        high = SPAN_FAR;
        example.offsets[SAMPLES - 1] += stride * SPAN_FAR;
    }
    example.span = span_between(low, high, stride, first);
    return example;
}

static bool holds(struct span span, int64_t offset)
{
    return (span.low == -SPAN_FAR || offset >= span.low) &&
           (span.high == SPAN_FAR || offset <= span.high) &&
           (span.stride == 0 || (offset - span.phase) % span.stride == 0);
}

static bool loses_nothing(struct span first, int64_t left, struct span second, int64_t right)
{
    return holds(span_add(first, second), left + right) && holds(span_scale(first, 3), left * 3) &&
           holds(span_join(first, second), left) && holds(span_join(first, second), right) &&
           holds(span_widen(first, second), left) && holds(span_widen(first, second), right);
}

START_TEST(no_operation_loses_an_offset_or_an_overlap)
{
    uint64_t random = 1;
    int separated_count = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct example first = pick_example(&random);
        struct example second = pick_example(&random);
        struct extent left = extent_of(first.span, 1 + pick(&random, 8));
        struct extent right = extent_of(second.span, 1 + pick(&random, 8));
        bool may_overlap = extents_overlap(left, right);
        separated_count += !may_overlap;

        for (int index = 0; index < SAMPLES * SAMPLES; index++) {
            int64_t from = first.offsets[index / SAMPLES];
            int64_t to = second.offsets[index % SAMPLES];
            bool overlaps = from < to + right.size_bytes && to < from + left.size_bytes;
            if (!loses_nothing(first.span, from, second.span, to) || (overlaps && !may_overlap)) {
                ck_abort_msg("trial %d", trial);
            }
        }
    }
    ck_assert_int_gt(separated_count, TRIALS / 10);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, no_operation_loses_an_offset_or_an_overlap);
}
