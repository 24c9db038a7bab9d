/* Random streams on random cores: nothing deadlocks, and the invariants hold in every cycle. */
#include <stdio.h>
#include <stdlib.h>

#include "config/settings.h"
#include "core/random_program.h"
#include "harness/suite.h"

enum {
    INSTRUCTIONS = 4000,
    DEFAULT_SEEDS = 40
};

static struct tally run_audited(uint64_t seed, unsigned mode, bool audited)
{
    struct program program = {0};
    char settings[RANDOM_SETTINGS_BYTES];
    emit_random_program(&program, seed, INSTRUCTIONS);
    write_random_core(settings, seed, mode);
    size_t length = strlen(settings);
    snprintf(settings + length, sizeof settings - length, " check_invariants=%d", audited);
    return run_program(&program, settings);
}

static struct tally run_random(uint64_t seed, unsigned mode)
{
    return run_audited(seed, mode, true);
}

START_TEST(skipping_idle_cycles_changes_no_counter)
{
    struct tally stepped = run_audited(_i, FUSION_HELIOS, true);
    struct tally skipped = run_audited(_i, FUSION_HELIOS, false);
    ck_assert_mem_eq(stepped.of, skipped.of, COUNTER_COUNT * sizeof *stepped.of);
}
END_TEST

START_TEST(every_mode_commits_the_same_instructions)
{
    struct tally unfused = run_random(_i, FUSION_NONE);
    for (unsigned mode = FUSION_CONS_SBR; mode <= FUSION_HELIOS; mode++) {
        struct tally tally = run_random(_i, mode);
        ck_assert_uint_eq(tally.of[COUNTER_LOADS], unfused.of[COUNTER_LOADS]);
        ck_assert_uint_eq(tally.of[COUNTER_STORES], unfused.of[COUNTER_STORES]);
        ck_assert_uint_eq(tally.of[COUNTER_BRANCH_MISPREDICTIONS],
                          unfused.of[COUNTER_BRANCH_MISPREDICTIONS]);
    }
}
END_TEST

START_TEST(the_streams_reach_the_corners)
{
    static const enum counter corners[] = {COUNTER_PAIRS_DBR,        COUNTER_PAIRS_NON_CONSECUTIVE,
                                           COUNTER_FUSION_UNFUSED,   COUNTER_FUSION_MISPREDICTIONS,
                                           COUNTER_ORDER_VIOLATIONS, COUNTER_LOAD_REPLAYS,
                                           COUNTER_FORWARDED_LOADS,  COUNTER_SPLIT_ACCESSES};

    struct tally total = {0};
    for (uint64_t seed = 0; seed < 10; seed++) {
        struct tally tally = run_random(seed, FUSION_HELIOS);
        for (size_t index = 0; index < COUNT_OF(corners); index++) {
            total.of[corners[index]] += tally.of[corners[index]];
        }
    }
    for (size_t index = 0; index < COUNT_OF(corners); index++) {
        ck_assert_uint_ge(total.of[corners[index]], 10);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    const char *seeds = getenv("CAIF_TEST_SEEDS");
    int seed_count = seeds ? (int)strtol(seeds, NULL, 10) : DEFAULT_SEEDS;
    tcase_add_loop_test(tests, every_mode_commits_the_same_instructions, 0, seed_count);
    tcase_add_loop_test(tests, skipping_idle_cycles_changes_no_counter, 0, seed_count);
    tcase_add_test(tests, the_streams_reach_the_corners);
}
