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

enum option {
    AUDITED = 1 << 0,
    WITH_IDIOMS = 1 << 1,
};

static struct tally run_with(uint64_t seed, unsigned mode, unsigned options)
{
    struct program program = {0};
    char settings[RANDOM_SETTINGS_BYTES];
    emit_random_program(&program, seed, INSTRUCTIONS);
    write_random_core(settings, seed, mode);
    size_t length = strlen(settings);
    snprintf(settings + length, sizeof settings - length, " check_invariants=%u",
             options & AUDITED);
    if (options & WITH_IDIOMS) {
        append_random_rules(settings, seed);
    }
    return run_program(&program, settings);
}

static struct tally run_random(uint64_t seed, unsigned mode)
{
    return run_with(seed, mode, AUDITED);
}

START_TEST(skipping_idle_cycles_changes_no_counter)
{
    unsigned idioms = _i % 2 ? WITH_IDIOMS : 0;
    struct tally stepped = run_with(_i / 2, FUSION_HELIOS, idioms | AUDITED);
    struct tally skipped = run_with(_i / 2, FUSION_HELIOS, idioms);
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

START_TEST(idioms_change_no_instruction_and_add_up_by_rule)
{
    struct tally unfused = run_with(_i, FUSION_NONE, 0);
    struct tally tally = run_with(_i, FUSION_CONS_SBR64 + _i % 3, WITH_IDIOMS | AUDITED);
    ck_assert_uint_eq(tally.of[COUNTER_LOADS], unfused.of[COUNTER_LOADS]);
    ck_assert_uint_eq(tally.of[COUNTER_STORES], unfused.of[COUNTER_STORES]);
    ck_assert_uint_eq(tally.of[COUNTER_BRANCH_MISPREDICTIONS],
                      unfused.of[COUNTER_BRANCH_MISPREDICTIONS]);

    uint64_t by_rule = 0;
    for (unsigned rule = 0; rule < RULE_LIMIT; rule++) {
        by_rule += tally.of[COUNTER_FIRST_RULE + rule];
    }
    ck_assert_uint_eq(by_rule, tally.of[COUNTER_PAIRS_SBR_CONTIGUOUS] +
                                   tally.of[COUNTER_PAIRS_SBR_64B] + tally.of[COUNTER_PAIRS_IDIOM]);
}
END_TEST

START_TEST(the_streams_reach_the_corners)
{
    static const enum counter corners[] = {COUNTER_PAIRS_DBR,        COUNTER_PAIRS_NON_CONSECUTIVE,
                                           COUNTER_FUSION_UNFUSED,   COUNTER_FUSION_MISPREDICTIONS,
                                           COUNTER_ORDER_VIOLATIONS, COUNTER_LOAD_REPLAYS,
                                           COUNTER_FORWARDED_LOADS,  COUNTER_SPLIT_ACCESSES};

    struct tally total = {0};
    uint64_t idioms = 0;
    for (uint64_t seed = 0; seed < 10; seed++) {
        struct tally tally = run_with(seed, FUSION_HELIOS, _i ? WITH_IDIOMS : 0);
        idioms += tally.of[COUNTER_PAIRS_IDIOM];
        for (size_t index = 0; index < COUNT_OF(corners); index++) {
            total.of[corners[index]] += tally.of[corners[index]];
        }
    }
    for (size_t index = 0; index < COUNT_OF(corners); index++) {
        ck_assert_uint_ge(total.of[corners[index]], 10);
    }
    ck_assert(_i ? idioms >= 1000 : idioms == 0);
}
END_TEST

void add_tests(TCase *tests)
{
    const char *seeds = getenv("CAIF_TEST_SEEDS");
    int seed_count = seeds ? (int)strtol(seeds, NULL, 10) : DEFAULT_SEEDS;
    tcase_add_loop_test(tests, every_mode_commits_the_same_instructions, 0, seed_count);
    tcase_add_loop_test(tests, skipping_idle_cycles_changes_no_counter, 0, 2 * seed_count);
    tcase_add_loop_test(tests, idioms_change_no_instruction_and_add_up_by_rule, 0, seed_count);
    tcase_add_loop_test(tests, the_streams_reach_the_corners, 0, 2);
}
