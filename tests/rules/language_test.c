/* Files, sets and includes; the ways of writing one thing; the canonical form. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/files.h"
#include "rig.h"

static const char fixture[] = "inputs/version1.rules";

static void assert_shows(const struct rule_set *set, const char *expected)
{
    char *text = shown(set);
    ck_assert_str_eq(text, expected);
    free(text);
}

static void assert_reads_back(const struct rule_set *set)
{
    struct rule_set again;
    struct diagnostic error;
    char *text = shown(set);
    ck_assert_msg(rule_set_parse(&again, text, strlen(text), "shown", NULL, &error), "%s",
                  error.message);
    ck_assert(memcmp(again.conditions, set->conditions, sizeof set->conditions) == 0);
    ck_assert(memcmp(again.as_first, set->as_first, sizeof set->as_first) == 0);
    ck_assert(memcmp(again.as_second, set->as_second, sizeof set->as_second) == 0);
    assert_shows(&again, text);
    free(text);
}

START_TEST(version_1_always_opens)
{
    struct rule_set set;
    set_named(&set, fixture);
    ck_assert_str_eq(set.name, "everything");
    ck_assert_uint_eq(set.count, 18);
    ck_assert_str_eq(fusing_rule(&set, "slli a0, a1, 32; srli a0, a0, 30"), "extend");
    ck_assert_str_eq(fusing_rule(&set, "slt a0, a1, a2; bne zero, a0, 8"), "compare-branch");
    ck_assert_str_eq(fusing_rule(&set, "ld a0, 0(sp); ld a1, 8(sp)"), "load-pair");
    ck_assert_str_eq(fusing_rule(&set, "sd a0, 8(sp); sd a1, 16(sp)"), "-");
    assert_reads_back(&set);
}

START_TEST(a_colon_picks_a_set_from_a_file)
{
    struct rule_set set;
    struct diagnostic error;
    set_named(&set, "inputs/version1.rules:Base");
    ck_assert_int_eq(rule_set_load(&set, "inputs/version1.rules:top", &error), RULES_INVALID);
    ck_assert_str_eq(error.message,
                     "inputs/version1.rules has no set 'top'; it has base, everything");
    ck_assert_str_eq(set.description, "What the others share");
    ck_assert_uint_eq(set.count, 4);
}

START_TEST(every_shipped_set_reads_back_from_its_canonical_form)
{
    struct rule_set set;
    set_named(&set, shipped_set_names[_i]);
    assert_reads_back(&set);
}

static const char *const spellings[] = {
    "version 1\nrule mine: lui + addi | addiw, chain, second.imm in -16..16, latency 1",
    "version 1\nrule\xC2\xA0mine:lui+addiw|addi,latency 1,chain,second.imm in -0x10..0x10,",
    "\xEF\xBB\xBF\r\n# Mine\r\nVERSION 1\r\n\r\nRule mine: LUI + ADDI | AddIW\r\n\tCHAIN # "
    "caf\xC3\xA9\r\n"
    "\r\n\tSecond.Imm IN -16 .. 016,\r\n\tLatency 1\r\n\r\n",
    "version 1\ropcodes adds = addi |\r addiw\rrule mine:\r lui +\r adds\r chain\r"
    "second.imm in -16..16\rlatency 1\r",
};

START_TEST(layout_and_letter_case_do_not_matter)
{
    struct rule_set set;
    struct diagnostic error;
    ck_assert_msg(
        rule_set_parse(&set, spellings[_i], strlen(spellings[_i]), "a/core.rules", NULL, &error),
        "%s", error.message);
    assert_shows(&set, "version 1\nset core\n\nrule mine: lui + addi | addiw\n"
                       "    chain\n    second.imm in -16..16\n    latency 1\n");
}

START_TEST(a_file_name_that_makes_no_name_is_not_used)
{
    static const char *const names[] = {"2.rules", "my core.rules", "<stdin>", ".rules", "a#b"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        struct rule_set set;
        struct diagnostic error;
        ck_assert(
            rule_set_parse(&set, spellings[0], strlen(spellings[0]), names[index], NULL, &error));
        ck_assert_str_eq(set.name, "custom");
    }
}

START_TEST(sets_may_share_rules_and_the_includer_may_switch_them_off)
{
    struct rule_set set;
    set_from(&set, "include sifive-p670\ninclude veyron-v1\ndisable zext_h");
    ck_assert_uint_eq(set.count, 8);
    ck_assert_str_eq(fusing_rule(&set, "slli a0, a0, 48; srli a0, a0, 48"), "-");
    ck_assert_str_eq(fusing_rule(&set, "slli a0, a0, 32; srli a0, a0, 32"), "zext-w");
}

START_TEST(a_set_may_extend_the_shipped_one_of_its_own_name)
{
    struct rule_set set;
    set_from(&set, "set cons-sbr\ninclude cons-sbr\nrule mine: lui + addi\n"
                   "set later\ninclude cons-sbr");
    ck_assert_uint_eq(set.count, 3);
}

START_TEST(a_named_set_may_be_empty)
{
    struct rule_set set;
    set_from(&set, "set nothing");
    ck_assert_uint_eq(set.enabled, 0);
    assert_reads_back(&set);
}

START_TEST(includes_that_double_at_each_step_are_read_once)
{
    char text[4096] = "set s0\nrule mine: lui + addi\n";
    for (int index = 1; index < 64; index++) {
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "set s%d\ninclude s%d\ninclude s%d\n", index, index - 1, index - 1);
    }
    struct rule_set set;
    set_from(&set, text);
    ck_assert_uint_eq(set.count, 1);
}

/* The text ends where its allocation does, so that a sanitizer sees a read past it. */
static void read_or_refuse(const char *text, size_t length)
{
    struct rule_set set;
    struct diagnostic error;
    char *copy = memcpy(malloc(length), text, length);
    if (rule_set_parse(&set, copy, length, "damaged", NULL, &error)) {
        assert_reads_back(&set);
    } else {
        ck_assert(strncmp(error.message, "damaged:", 8) == 0 && strrchr(error.message, '^'));
    }
    free(copy);
}

START_TEST(a_cut_or_damaged_file_is_read_or_refused_with_a_place)
{
    static const char damage[] = "(),:+|\"#\n-0.\xFF";
    char text[4096];
    size_t length = read_whole_file(fixture, text, sizeof text);
    for (size_t place = 1; place < length; place += 3) {
        read_or_refuse(text, place);

        char original = text[place];
        text[place] = damage[place % strlen(damage)];
        read_or_refuse(text, length);
        text[place] = original;
    }
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, version_1_always_opens);
    tcase_add_test(tests, a_colon_picks_a_set_from_a_file);
    tcase_add_loop_test(tests, every_shipped_set_reads_back_from_its_canonical_form, 0,
                        SHIPPED_SET_COUNT);
    add_table_test(tests, layout_and_letter_case_do_not_matter, spellings);
    tcase_add_test(tests, a_file_name_that_makes_no_name_is_not_used);
    tcase_add_test(tests, sets_may_share_rules_and_the_includer_may_switch_them_off);
    tcase_add_test(tests, a_set_may_extend_the_shipped_one_of_its_own_name);
    tcase_add_test(tests, a_named_set_may_be_empty);
    tcase_add_test(tests, includes_that_double_at_each_step_are_read_once);
    tcase_add_test(tests, a_cut_or_damaged_file_is_read_or_refused_with_a_place);
}
