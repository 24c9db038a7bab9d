/* What the direction predictor can and cannot learn. */
#include "harness/suite.h"
#include "predict/branch_predictor.h"

enum {
    TRAINING_ROUNDS = 30000,
    MEASURED_ROUNDS = 10000
};

struct trial {
    struct branch_predictor predictor;
    uint64_t random;
    unsigned watched;
    unsigned wrong;
};

static bool toss(struct trial *trial)
{
    trial->random ^= trial->random << 13;
    trial->random ^= trial->random >> 7;
    trial->random ^= trial->random << 17;
    return trial->random >> 33 & 1;
}

static bool mispredicts(struct trial *trial, uint64_t pc, bool taken)
{
    struct record branch = {
        .pc = pc, .instruction = {.unit = RISCV_UNIT_BRANCH, .length_bytes = 4, .immediate = -64}};
    return branch_predictor_follow(&trial->predictor, &branch, taken ? pc - 64 : pc + 4) ==
           PREDICTION_WRONG;
}

static void watch(struct trial *trial, uint64_t pc, bool taken)
{
    trial->watched++;
    trial->wrong += mispredicts(trial, pc, taken);
}

typedef void behaviour(struct trial *trial, unsigned round, unsigned size);

/* The share of watched branches that are mispredicted after training. */
static double miss_rate(behaviour *play_round, unsigned size)
{
    struct arena arena = {0};
    struct settings settings;
    parameters_reset(&settings_table, &settings);
    struct trial *trial = ARENA_NEW(&arena, struct trial, 1);
    branch_predictor_init(&trial->predictor, &arena, &settings);
    trial->random = 88172645463325252;

    for (unsigned round = 0; round < TRAINING_ROUNDS + MEASURED_ROUNDS; round++) {
        if (round == TRAINING_ROUNDS) {
            trial->watched = 0;
            trial->wrong = 0;
        }
        play_round(trial, round, size);
    }
    double rate = (double)trial->wrong / trial->watched;
    arena_release(&arena);
    return rate;
}

static void coin(struct trial *trial, unsigned round, unsigned size)
{
    watch(trial, 0x1000 + 4 * (round % size), toss(trial));
}

START_TEST(random_branches_stay_near_one_half)
{
    ck_assert_double_eq_tol(miss_rate(coin, 1), 0.5, 0.02);
    ck_assert_double_eq_tol(miss_rate(coin, 100), 0.5, 0.02);
}
END_TEST

static void periodic(struct trial *trial, unsigned round, unsigned period)
{
    if (round % period == 0) {
        trial->random = 88172645463325252;
    }
    watch(trial, 0x1000, toss(trial));
}

static const unsigned periods[] = {2, 7, 50, 400, 1500};

START_TEST(a_periodic_pattern_is_learnt)
{
    ck_assert_double_lt(miss_rate(periodic, periods[_i]), 0.005);
}
END_TEST

static void counted_loop(struct trial *trial, unsigned round, unsigned trips)
{
    if (round % 20 == 0) {
        for (unsigned trip = 1; trip < trips; trip++) {
            trial->wrong += mispredicts(trial, 0x1000, true);
        }
        watch(trial, 0x1000, false);
    }
}

static const unsigned trip_counts[] = {3, 17, 100, 300, 600, 1000};

START_TEST(a_fixed_trip_count_is_learnt)
{
    ck_assert_double_lt(miss_rate(counted_loop, trip_counts[_i]), 0.01);
}
END_TEST

/* The watched branch is the XOR of two coins, `distance` predictable branches earlier. */
static void correlated(struct trial *trial, unsigned round, unsigned distance)
{
    (void)round;
    bool first = toss(trial);
    bool second = toss(trial);
    mispredicts(trial, 0x1000, first);
    mispredicts(trial, 0x1010, second);
    for (unsigned filler = 0; filler < distance; filler++) {
        mispredicts(trial, 0x2000 + 4 * filler, filler % 3 == 0);
    }
    watch(trial, 0x3000, first != second);
}

static const unsigned distances[] = {0, 10, 60};

START_TEST(a_correlated_branch_is_learnt)
{
    ck_assert_double_lt(miss_rate(correlated, distances[_i]), 0.01);
}
END_TEST

/* The watched branch has a short period of its own, but noise fills the global history. */
static void local_pattern_in_noise(struct trial *trial, unsigned round, unsigned period)
{
    for (unsigned noise = 0; noise < 24; noise++) {
        mispredicts(trial, 0x2002 + 8 * (noise % 4), toss(trial));
    }
    watch(trial, 0x1000, 0x65 >> (round % period) & 1);
}

START_TEST(the_corrector_learns_a_local_pattern_that_global_history_hides)
{
    ck_assert_double_lt(miss_rate(local_pattern_in_noise, 7), 0.01);
}
END_TEST

static void biased(struct trial *trial, unsigned round, unsigned tosses)
{
    (void)round;
    bool taken = false;
    for (unsigned count = 0; count < tosses; count++) {
        taken |= toss(trial);
    }
    watch(trial, 0x1000, taken);
}

START_TEST(a_biased_branch_is_predicted_by_its_bias)
{
    ck_assert_double_eq_tol(miss_rate(biased, 2), 1.0 / 4, 0.02);
    ck_assert_double_eq_tol(miss_rate(biased, 4), 1.0 / 16, 0.01);
}
END_TEST

/* An interpreter's dispatch: one jump, whose targets repeat with a period. */
static void dispatch_loop(struct trial *trial, unsigned round, unsigned period)
{
    if (round % period == 0) {
        trial->random = 88172645463325252;
    }
    toss(trial);

    struct record jump = {.pc = 0x1000,
                          .instruction = {.unit = RISCV_UNIT_INDIRECT_JUMP,
                                          .length_bytes = 4,
                                          .destination = RISCV_DISCARD,
                                          .source1 = 15}};
    uint64_t target = 0x2000 + 0x36 * (trial->random >> 20 & 15);
    trial->watched++;
    trial->wrong += branch_predictor_follow(&trial->predictor, &jump, target) == PREDICTION_WRONG;
}

START_TEST(indirect_targets_are_learnt_from_history)
{
    ck_assert_double_lt(miss_rate(dispatch_loop, 60), 0.02);
    ck_assert_double_gt(miss_rate(dispatch_loop, UINT32_MAX), 0.9);
}
END_TEST

START_TEST(the_storage_adds_up_to_64_kilobytes)
{
    static struct branch_predictor predictor;
    corrector_init(&predictor.corrector);
    const struct corrector *corrector = &predictor.corrector;
    ck_assert_uint_eq(corrector->starts.tables[CORRECTOR_TABLES - 1] +
                          corrector->index_masks.tables[CORRECTOR_TABLES - 1] + 1,
                      CORRECTOR_COUNTERS);

    /* Seznec's own comes to about 523,000 bits. */
    ck_assert_uint_le(branch_predictor_direction_bits(&predictor), 64UL * 1024 * 8);
    ck_assert_uint_ge(branch_predictor_direction_bits(&predictor), 522000);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, random_branches_stay_near_one_half);
    add_table_test(tests, a_periodic_pattern_is_learnt, periods);
    add_table_test(tests, a_fixed_trip_count_is_learnt, trip_counts);
    tcase_add_test(tests, the_corrector_learns_a_local_pattern_that_global_history_hides);
    tcase_add_test(tests, a_biased_branch_is_predicted_by_its_bias);
    tcase_add_test(tests, indirect_targets_are_learnt_from_history);
    tcase_add_test(tests, the_storage_adds_up_to_64_kilobytes);
    add_table_test(tests, a_correlated_branch_is_learnt, distances);
}
