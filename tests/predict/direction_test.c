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
    struct record branch = {.pc = pc,
                            .instruction = {.unit = RISCV_UNIT_BRANCH, .length_bytes = 4}};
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

static const unsigned trip_counts[] = {3, 17, 100, 300};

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

void add_tests(TCase *tests)
{
    tcase_add_test(tests, random_branches_stay_near_one_half);
    add_table_test(tests, a_periodic_pattern_is_learnt, periods);
    add_table_test(tests, a_fixed_trip_count_is_learnt, trip_counts);
    add_table_test(tests, a_correlated_branch_is_learnt, distances);
}
