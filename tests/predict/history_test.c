/* The incremental folds, against their definition. */
#include "harness/suite.h"
#include "predict/history.h"

enum {
    BRANCHES = 5000
};

/* `bits[0]` is the oldest. */
static unsigned fold_by_definition(const bool *bits, unsigned count, unsigned length,
                                   unsigned width)
{
    unsigned fold = 0;
    for (unsigned age = 0; age < length && age < count; age++) {
        fold ^= (unsigned)bits[count - 1 - age] << (age % width);
    }
    return fold;
}

static bool folds_are_right(const struct history *history, const bool *bits, unsigned count)
{
    bool right = true;
    for (unsigned table = 0; table < TABLE_COUNT; table++) {
        const struct history_group *group = &history->groups[table / LANES];
        unsigned lane = table % LANES;
        unsigned length = history_lengths[table];
        unsigned tag_bits = group_tag_bits(table / LANES);

        right &= group->index.value[lane] == fold_by_definition(bits, count, length, INDEX_BITS);
        right &= group->tag.value[lane] == fold_by_definition(bits, count, length, tag_bits);
        right &=
            group->narrow_tag.value[lane] == fold_by_definition(bits, count, length, tag_bits - 1);
    }
    return right;
}

START_TEST(each_fold_covers_exactly_its_length)
{
    static bool bits[2 * BRANCHES];
    struct history history;
    history_init(&history);

    uint32_t random = 1;
    for (unsigned count = 0; count < 2 * BRANCHES;) {
        random = random * 1103515245 + 12345;
        unsigned outcome = random >> 30;
        history_push(&history, 0, outcome);
        bits[count++] = outcome >> 1;
        bits[count++] = outcome & 1;
        if ((count < 100 || count % 7 == 0) && !folds_are_right(&history, bits, count)) {
            ck_abort_msg("a fold is wrong after %u bits", count);
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_fold_covers_exactly_its_length);
}
