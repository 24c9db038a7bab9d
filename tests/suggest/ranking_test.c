/* Rankings of small loops, worked out by hand. Each loop's length is the divisor of its figures. */
#include <caif/suggest.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/allocation.h"
#include "ise/suggest/shapes.h"
#include "riscv/encode.h"
#include "rules/rig.h"

#define INDEXED_LOAD "add a0, a1, a2; ld a0, 0(a0)"
#define ROUNDING 1e-9

enum {
    MOST_INSTRUCTIONS = 16,
    SOME_RULES = 10
};

/* Adds "A; B; ..." as straight code. */
static caif_status add_code(caif_suggest *suggest, const char *code, uint64_t runs)
{
    uint64_t addresses[MOST_INSTRUCTIONS];
    uint32_t encodings[MOST_INSTRUCTIONS];
    uint64_t executions[MOST_INSTRUCTIONS];
    char text[512];
    (void)snprintf(text, sizeof text, "%s", code);

    size_t count = 0;
    for (char *rest = text, *line; (line = strsep(&rest, ";")); count++) {
        struct riscv_instruction instruction = assemble(line + strspn(line, " "));
        instruction.length_bytes = 4;
        ck_assert(riscv_encode(&instruction, &encodings[count]));
        addresses[count] = 0x1000 + 4 * count;
        executions[count] = runs;
    }
    return caif_suggest_add_program(suggest, addresses, encodings, executions, count);
}

static caif_suggest *with_code(const char *code)
{
    caif_suggest *suggest;
    ck_assert_int_eq(caif_suggest_create(&suggest), CAIF_OK);
    ck_assert_int_eq(add_code(suggest, code, 100), CAIF_OK);
    return suggest;
}

static void set_base(caif_suggest *suggest, const char *text)
{
    caif_rules *rules;
    ck_assert_int_eq(caif_rules_create(&rules), CAIF_OK);
    ck_assert_int_eq(caif_rules_parse(rules, "test", text, strlen(text)), CAIF_OK);
    ck_assert_int_eq(caif_suggest_set_base(suggest, rules), CAIF_OK);
    caif_rules_destroy(rules);
}

/* Ranks, and reads the rule file back. */
static size_t rank(caif_suggest *suggest, struct rule_set *set)
{
    ck_assert_int_eq(caif_suggest_rank(suggest, SOME_RULES), CAIF_OK);
    const char *text = caif_suggest_text(suggest);
    struct diagnostic error;
    ck_assert_msg(rule_set_parse(set, text, strlen(text), "out", NULL, &error), "%s", text);
    return caif_suggest_count(suggest);
}

static caif_suggestion suggestion_at(const caif_suggest *suggest, size_t index)
{
    caif_suggestion suggestion = {.size = sizeof suggestion};
    ck_assert_int_eq(caif_suggest_get_suggestion(suggest, index, &suggestion), CAIF_OK);
    return suggestion;
}

static const struct {
    const char *code;
    const char *only_rule; /* Or NULL for none. */
    double neighbour_pairs;
    double scheduled_pairs;
} loops[] = {
    {INDEXED_LOAD, "add-load-chain", 1 / 2.0, 0},
    {"add a0, a1, a2; ld a3, 0(a0)", "add-load", 1 / 2.0, 0},
    {INDEXED_LOAD "; sub a3, a1, a2; lbu a3, 0(a3)", "add-load-chain", 2 / 4.0, 0},
    {"add a0, a1, a2; div a4, a5, a6; ld a0, 0(a0)", "add-load-chain", 0, 1 / 3.0},
    {"addi a0, zero, 7; bltu a1, a0, 64", "li-branch-rs2", 1 / 2.0, 0},

    /* The base has this pair, and keeps it from a rule that would take its first half. */
    {"ld a0, 0(sp); ld a1, 8(sp)", NULL, 0, 0},
    {"add a0, a1, a2; ld a3, 0(a0); ld a4, 8(a0)", NULL, 0, 0},

    /* The add cannot pass the write of its source, nor the load a store. */
    {"add a0, a1, a2; div a1, a5, a6; sd a5, 0(a6); ld a0, 0(a0)", NULL, 0, 0},
    {"add a0, a1, a2; ecall; ld a0, 0(a0)", NULL, 0, 0},
    {"add a0, a1, a2; beq a3, a4, 64; ld a0, 0(a0)", NULL, 0, 0},
    {"add a0, a1, a2; xor a3, a4, a5", NULL, 0, 0},

    /* Fused, the load would wait for the sum. */
    {"ld a0, 0(a1); add a0, a0, a2", NULL, 0, 0},
};

START_TEST(a_loop_gets_the_narrowest_rule_that_a_core_gains_by)
{
    struct rule_set set;
    caif_suggest *suggest = with_code(loops[_i].code);
    ck_assert_msg(rank(suggest, &set) == (loops[_i].only_rule != NULL), "%s",
                  caif_suggest_text(suggest));
    if (loops[_i].only_rule) {
        caif_suggestion rule = suggestion_at(suggest, 0);
        ck_assert_str_eq(rule.name, loops[_i].only_rule);
        ck_assert_double_eq_tol(rule.neighbour_pairs, loops[_i].neighbour_pairs, ROUNDING);
        ck_assert_double_eq_tol(rule.scheduled_pairs, loops[_i].scheduled_pairs, ROUNDING);
    }
    ck_assert_str_eq(fusing_rule(&set, "ld a0, 0(sp); ld a1, 8(sp)"), "load-pair");
    caif_suggest_destroy(suggest);
}

START_TEST(an_instruction_is_half_of_one_pair_only)
{
    struct rule_set set;
    caif_suggest *suggest = with_code("xori a0, a1, 1; xori a0, a0, 2; xori a0, a0, 4");
    ck_assert_uint_eq(rank(suggest, &set), 1);
    ck_assert_double_eq_tol(suggestion_at(suggest, 0).neighbour_pairs, 1 / 3.0, ROUNDING);
    caif_suggest_destroy(suggest);
}

START_TEST(a_long_run_counts_no_more_than_a_short_one)
{
    struct rule_set set;
    caif_suggest *suggest = with_code(INDEXED_LOAD);
    ck_assert_int_eq(add_code(suggest, "lui a0, 1; lw a0, 0(a0); ecall; ecall", UINT64_MAX),
                     CAIF_OK);

    ck_assert_uint_eq(rank(suggest, &set), 2);
    ck_assert_double_eq_tol(suggestion_at(suggest, 0).gain, (1 / 2.0 + 0) / 2, ROUNDING);
    ck_assert_double_eq_tol(suggestion_at(suggest, 1).gain, (0 + 1 / 4.0) / 2, ROUNDING);
    ck_assert_uint_eq(suggestion_at(suggest, 0).programs, 1);
    ck_assert_str_eq(fusing_rule(&set, INDEXED_LOAD), "add-load-chain");
    caif_suggest_destroy(suggest);
}

START_TEST(a_rule_fits_the_ports)
{
    struct rule_set set;
    caif_suggest *suggest = with_code("add a0, a1, a2; sd a3, 0(a0)");
    ck_assert_uint_eq(rank(suggest, &set), 1);
    ck_assert_uint_eq(suggestion_at(suggest, 0).read_ports, 3);

    ck_assert_int_eq(caif_suggest_set_ports(suggest, 2, 2), CAIF_OK);
    ck_assert_uint_eq(rank(suggest, &set), 0);
    caif_suggest_destroy(suggest);
}

START_TEST(a_base_without_memory_pairs_is_offered_them)
{
    struct rule_set set;
    caif_suggest *suggest = with_code("ld a0, 0(sp); ld a1, 8(sp)");
    set_base(suggest, "version 1\nrule Load_Load_contiguous: lw + lw, same-base\n"
                      "disable load-load-contiguous\n");
    ck_assert_uint_eq(rank(suggest, &set), 1);
    ck_assert_str_eq(fusing_rule(&set, "ld a0, 0(sp); ld a1, 8(sp)"), "load-load-contiguous-2");
    ck_assert(!rule_is_enabled(&set, 0));
    caif_suggest_destroy(suggest);
}

START_TEST(a_full_base_gets_no_more_rules)
{
    char text[4096] = "version 1\n";
    for (int number = 0; number < RULE_LIMIT; number++) {
        size_t length = strlen(text);
        (void)snprintf(text + length, sizeof text - length, "rule r%d: lui + addi\n", number);
    }

    struct rule_set set;
    caif_suggest *suggest = with_code(INDEXED_LOAD);
    set_base(suggest, text);
    ck_assert_uint_eq(rank(suggest, &set), 0);
    caif_suggest_destroy(suggest);
}

static unsigned latency_of(const char *name, const struct component_table *table)
{
    struct rule_set set;
    struct shape shape;
    size_t index = 0;
    while (!shape_make(index, table, &shape, &set) || strcmp(shape.name, name) != 0) {
        ck_assert_uint_lt(++index, shape_count());
    }
    return set.rules[0].latency_cycles;
}

START_TEST(a_pair_takes_one_cycle_only_if_its_delays_fit_in_one)
{
    struct component_table table = {0};
    table.of[COMPONENT_ADD].delay_millicycles = 700;
    table.of[COMPONENT_LOGIC].delay_millicycles = 300;
    table.of[COMPONENT_SHIFT].delay_millicycles = 301;
    ck_assert_uint_eq(latency_of("logic-add", &table), 1);
    ck_assert_uint_eq(latency_of("scale-add", &table), 1);
    ck_assert_uint_eq(latency_of("shifti-add", &table), 0);
    ck_assert_uint_eq(latency_of("add-load", &table), 0);
}

static caif_status set_components(caif_suggest *suggest, const char *text)
{
    return caif_suggest_set_components(suggest, "table", text, strlen(text));
}

static unsigned best_latency(caif_suggest *suggest)
{
    struct rule_set set;
    ck_assert_uint_eq(rank(suggest, &set), 1);
    return set.rules[set.count - 1].latency_cycles;
}

/* By default the two delays add up to 0.6 cycles. */
START_TEST(each_table_starts_from_the_default_and_a_bad_one_changes_nothing)
{
    caif_suggest *suggest = with_code("xor a0, a1, a2; add a0, a0, a3");
    ck_assert_int_eq(set_components(suggest, "caif-components 1\nadd 1 1 1\n"), CAIF_OK);
    ck_assert_uint_eq(best_latency(suggest), 0);

    ck_assert_int_eq(set_components(suggest, "caif-components 1\nlode 1\n"),
                     CAIF_ERROR_INVALID_COMPONENTS);
    ck_assert_uint_eq(best_latency(suggest), 0);

    ck_assert_int_eq(set_components(suggest, "caif-components 1\ncall 100\n"), CAIF_OK);
    ck_assert_uint_eq(best_latency(suggest), 1);
    caif_suggest_destroy(suggest);
}
END_TEST

START_TEST(bad_profiles_and_arguments_are_refused)
{
    const uint64_t same[] = {8, 8};
    const uint32_t encodings[] = {0, 0};
    caif_suggest *suggest;
    ck_assert_int_eq(caif_suggest_create(&suggest), CAIF_OK);
    ck_assert_int_eq(caif_suggest_add_program(suggest, same, encodings, same, 2),
                     CAIF_ERROR_INVALID_PROFILE);
    ck_assert_str_eq(caif_suggest_error(suggest), "two instructions have the address 0x8");
    ck_assert_int_eq(add_code(suggest, INDEXED_LOAD, 0), CAIF_ERROR_INVALID_PROFILE);
    ck_assert_int_eq(caif_suggest_add_program(suggest, NULL, NULL, NULL, 1), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_suggest_rank(suggest, 1), CAIF_ERROR_STATE);
    ck_assert_str_eq(caif_suggest_text(suggest), "");

    /* An unknown encoding is no mistake. */
    ck_assert_int_eq(caif_suggest_add_program(suggest, same, encodings, same, 1), CAIF_OK);
    ck_assert_int_eq(caif_suggest_rank(suggest, 1), CAIF_OK);
    ck_assert_uint_eq(caif_suggest_count(suggest), 0);
    caif_suggest_destroy(suggest);
}

START_TEST(each_failed_allocation_is_reported)
{
    size_t number = 1;
    for (bool has_failed = true; has_failed; number++) {
        caif_suggest *suggest;
        allocation_fail_at(number);
        caif_status status = caif_suggest_create(&suggest);
        status = status ? status : add_code(suggest, INDEXED_LOAD, 1);
        status = status ? status : caif_suggest_rank(suggest, 1);
        has_failed = allocation_stop_failing();
        ck_assert_int_eq(status, has_failed ? CAIF_ERROR_MEMORY : CAIF_OK);
        ck_assert_uint_eq(caif_suggest_count(suggest), !has_failed);
        caif_suggest_destroy(suggest);
    }
    ck_assert_uint_gt(number, 4);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_loop_gets_the_narrowest_rule_that_a_core_gains_by, loops);
    tcase_add_test(tests, an_instruction_is_half_of_one_pair_only);
    tcase_add_test(tests, a_long_run_counts_no_more_than_a_short_one);
    tcase_add_test(tests, a_rule_fits_the_ports);
    tcase_add_test(tests, a_base_without_memory_pairs_is_offered_them);
    tcase_add_test(tests, a_full_base_gets_no_more_rules);
    tcase_add_test(tests, a_pair_takes_one_cycle_only_if_its_delays_fit_in_one);
    tcase_add_test(tests, each_table_starts_from_the_default_and_a_bad_one_changes_nothing);
    tcase_add_test(tests, bad_profiles_and_arguments_are_refused);
    tcase_add_test(tests, each_failed_allocation_is_reported);
}
