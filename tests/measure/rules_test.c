/* Rule sets through the public API: switches, ports, and idioms as every observer sees them. */
#include <stdio.h>

#include "core/random_program.h"
#include "measure/rig.h"

#define MIXED RULES("include cons-sbr\nrule indexed: add + ld, chain\nrule twice: add + add, chain")

enum {
    LOAD_PAIR,
    STORE_PAIR,
    INDEXED,
    TWICE,
    TRIP_INSTRUCTIONS = 8,
};

/* A pair for `twice`, one for `indexed`, one of loads, and a lone load near that pair. */
static void emit_trips(struct program *program, unsigned trips)
{
    for (unsigned trip = 0; trip < trips; trip++) {
        emit(program, RISCV_OP_ADD, C, D, E);
        emit(program, RISCV_OP_ADD, C, C, E);
        emit(program, RISCV_OP_ADD, C, C, D);
        emit_access(program, RISCV_OP_LD, C, 0, C, DATA);
        emit_access(program, RISCV_OP_LD, A, 0, BASE, DATA);
        emit_access(program, RISCV_OP_LD, B, 8, BASE, DATA);
        emit_access(program, RISCV_OP_LD, F, 0, OTHER_BASE, DATA + 2 * LINE * (trip + 1));
        emit_transfer(program, RISCV_OP_JAL, X0, X0, CODE);
    }
}

static void run_trips(fusesim_core *core, unsigned trips)
{
    struct program program = {0};
    emit_trips(&program, trips);
    feed(core, &program);
}

static const char *const both_cores[] = {"functional=on" MIXED, "perfect_caches=on" MIXED};

static void check_event(void *context, const fusesim_event *event)
{
    static const int rules[TRIP_INSTRUCTIONS] = {TWICE,     TWICE,     INDEXED, INDEXED,
                                                 LOAD_PAIR, LOAD_PAIR, -1,      -1};
    uint64_t place = (event->number - 1) % TRIP_INSTRUCTIONS;
    ck_assert_int_eq(event->rule, rules[place]);
    ck_assert_int_eq(event->pair_kind == FUSESIM_PAIR_IDIOM, place < 4);
    if (place < 6) {
        ck_assert_uint_eq(event->partner_number, place % 2 ? event->number - 1 : event->number + 1);
    }
    ++*(uint64_t *)context;
}

START_TEST(statistics_and_events_name_the_rule_of_each_pair)
{
    fusesim_core *core = create_core(both_cores[_i]);
    uint64_t events = 0;
    assert_ok(fusesim_core_add_listener(core, check_event, &events));
    run_trips(core, 20);

    ck_assert_uint_eq(events, 20UL * TRIP_INSTRUCTIONS);
    ck_assert_uint_eq(count_of(core, "pairs.idiom"), 40);
    ck_assert_uint_eq(count_of(core, "rules.twice"), 20);
    ck_assert_uint_eq(count_of(core, "Rules.INDEXED"), 20);
    ck_assert_uint_eq(count_of(core, "rules.load-pair"), 20);
    ck_assert_uint_eq(count_of(core, "rules.store-pair"), 0);
    ck_assert_uint_eq(count_of(core, "paired_share"), 50);

    double value;
    ck_assert_int_eq(fusesim_core_statistic(core, "rules.twise", &value), FUSESIM_ERROR_ARGUMENT);
    ck_assert_str_eq(fusesim_core_error(core), "unknown rule 'twise'; did you mean 'twice'?");
    fusesim_core_destroy(core);
}
END_TEST

START_TEST(the_profile_takes_the_load_of_an_idiom_as_neither_paired_nor_missed)
{
    fusesim_core *core = create_core(both_cores[_i]);
    assert_ok(fusesim_core_enable_profile(core));
    run_trips(core, 20);

    fusesim_profile *profile;
    fusesim_profile_row row = {.size = sizeof row};
    assert_ok(fusesim_profile_create(core, NULL, &profile));
    assert_ok(fusesim_profile_get_row(profile, FUSESIM_PROFILE_FUNCTIONS, 0, &row));
    ck_assert_uint_eq(row.mem_ops, 80);
    ck_assert_uint_eq(row.paired, 40);
    ck_assert_uint_eq(row.missed, 0);
    fusesim_profile_destroy(profile);
    fusesim_core_destroy(core);
}
END_TEST

START_TEST(a_region_counts_only_its_own_idioms)
{
    fusesim_core *core = create_core(both_cores[_i]);
    set_region(core, (fusesim_region){.skip_instructions = 80,
                                      .most_instructions = 56,
                                      .warmup_instructions = FUSESIM_WARMUP_ALL});
    run_trips(core, 40);
    ck_assert_uint_eq(count_of(core, "rules.indexed"), 7);
    ck_assert_uint_eq(count_of(core, "pairs.idiom"), 14);
    fusesim_core_destroy(core);
}
END_TEST

START_TEST(sampling_scales_the_count_of_each_rule)
{
    fusesim_core *core = create_core(both_cores[1]);
    set_region(core, (fusesim_region){.sample_period = 800,
                                      .sample_instructions = 80,
                                      .warmup_instructions = 80});
    run_trips(core, 1000);
    ck_assert_uint_eq(coverage_of(core).measured_instructions, 800);
    ck_assert_uint_eq(count_of(core, "rules.indexed"), 1000);
    fusesim_core_destroy(core);
}
END_TEST

/* The decoder remembers its verdicts and carries a head over; this count does neither. */
START_TEST(the_ideal_decoder_agrees_with_the_matcher_in_batches_of_any_size)
{
    char settings[RANDOM_SETTINGS_BYTES] = "functional=on";
    if (_i > 0) {
        append_random_rules(settings, _i);
    }
    struct rule_set rules;
    struct program program = {0};
    parse_rules(settings, &rules);
    emit_random_program(&program, _i, 20000);

    uint64_t expected[RULE_LIMIT] = {0};
    const struct record *records = program.records.items;
    for (size_t index = 1; index < program.records.count; index++) {
        int rule =
            rules_match(&rules, &records[index - 1].instruction, &records[index].instruction);
        if (rule != RULE_NONE) {
            expected[rule]++;
            index++;
        }
    }

    fusesim_core *core = create_core(settings);
    feed_in_batches(core, &program, 1 + 7 * (size_t)_i);
    for (size_t rule = 0; rule < rules.count; rule++) {
        char name[2 * RULE_NAME_BYTES];
        snprintf(name, sizeof name, "rules.%s", rules.rules[rule].name);
        ck_assert_uint_eq(count_of(core, name), expected[rule]);
    }
    fusesim_core_destroy(core);
    arena_release(&program.arena);
}
END_TEST

static void assert_refused(fusesim_config *config, const char *message)
{
    fusesim_core *core;
    ck_assert_int_eq(fusesim_core_create(config, &core), FUSESIM_ERROR_PARAMETER);
    ck_assert_ptr_null(core);
    const char *error = fusesim_config_error(config);
    ck_assert_msg(strstr(error, message) == error, "%s", error);
}

static void assert_accepted(fusesim_config *config)
{
    fusesim_core *core;
    assert_ok(fusesim_core_create(config, &core));
    fusesim_core_destroy(core);
}

START_TEST(a_rule_that_needs_more_ports_than_the_core_has_is_refused)
{
    fusesim_config *config;
    assert_ok(fusesim_config_create(&config));
    const char *wide = RULES("rule wide: add + mul");
    assert_ok(fusesim_config_parse_rules(config, "test", wide, strlen(wide), NULL));
    assert_refused(config, "the rule 'wide' reads up to 4 registers, but register_read_ports is 3");
    assert_ok(fusesim_config_set(config, "register_read_ports", "4"));
    assert_accepted(config);

    assert_ok(fusesim_config_set(config, "register_write_ports", "1"));
    assert_refused(config,
                   "the rule 'wide' writes up to 2 registers, but register_write_ports is 1");
    assert_ok(fusesim_config_enable_rule(config, "wide", false));
    assert_accepted(config);

    assert_ok(fusesim_config_set(config, "fusion", "helios"));
    assert_refused(config, "a predicted pair writes up to 2 registers");
    fusesim_config_destroy(config);
}
END_TEST

START_TEST(a_switch_outlasts_a_change_of_mode_and_a_failed_load)
{
    fusesim_config *config;
    assert_ok(fusesim_config_create(&config));
    assert_ok(fusesim_config_enable_rule(config, "load_pair", false));
    assert_ok(fusesim_config_set(config, "fusion", "cons-sbr"));
    ck_assert_int_eq(fusesim_config_load_rules(config, "absent"), FUSESIM_ERROR_PARAMETER);

    fusesim_rule_set_info set = {.size = sizeof set};
    fusesim_rule_info rule = {.size = sizeof rule};
    assert_ok(fusesim_config_describe_rule_set(config, &set));
    assert_ok(fusesim_config_describe_rule(config, LOAD_PAIR, &rule));
    ck_assert_str_eq(set.name, "cons-sbr");
    ck_assert(!rule.is_enabled && rule.is_memory_pair);
    ck_assert_int_eq(fusesim_config_describe_rule(config, set.rule_count, &rule),
                     FUSESIM_ERROR_ARGUMENT);

    fusesim_core *core;
    assert_ok(fusesim_core_create(config, &core));
    assert_ok(fusesim_core_enable_profile(core));
    struct program program = {0};
    emit_access(&program, RISCV_OP_LD, A, 0, BASE, DATA);
    emit_access(&program, RISCV_OP_LD, B, 8, BASE, DATA);
    feed(core, &program);

    fusesim_profile *profile;
    fusesim_missed_pair missed = {.size = sizeof missed};
    assert_ok(fusesim_profile_create(core, NULL, &profile));
    assert_ok(fusesim_profile_get_missed_pair(profile, 0, &missed));
    ck_assert_int_eq(missed.reason, FUSESIM_REASON_NO_RULE);
    fusesim_profile_destroy(profile);
    fusesim_core_destroy(core);
    fusesim_config_destroy(config);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, statistics_and_events_name_the_rule_of_each_pair, both_cores);
    add_table_test(tests, the_profile_takes_the_load_of_an_idiom_as_neither_paired_nor_missed,
                   both_cores);
    add_table_test(tests, a_region_counts_only_its_own_idioms, both_cores);
    tcase_add_test(tests, sampling_scales_the_count_of_each_rule);
    tcase_add_loop_test(tests, the_ideal_decoder_agrees_with_the_matcher_in_batches_of_any_size, 0,
                        6);
    tcase_add_test(tests, a_rule_that_needs_more_ports_than_the_core_has_is_refused);
    tcase_add_test(tests, a_switch_outlasts_a_change_of_mode_and_a_failed_load);
}
