/* C4.5 against Quinlan's published figures, and trees against arithmetic. */
#include <caif/hints.h>
#include <stdio.h>

#include "harness/suite.h"
#include "harness/text.h"
#include "speculate/hints/measures.h"
#include "speculate/hints/model.h"

static caif_hints *hints;
static unsigned next_block;

static void set_up(void)
{
    ck_assert_int_eq(caif_hints_create(&hints), CAIF_OK);
}

static void tear_down(void)
{
    caif_hints_destroy(hints);
}

/* A site of 2^N - 1 runs is worth N cases. */
static void add_to(const char *program, unsigned sites, unsigned yes, unsigned no,
                   const char *words)
{
    for (unsigned index = 0; index < sites; index++) {
        char text[256];
        snprintf(
            text, sizeof text,
            "caif-branches 1\nprogram \"%s\"\nfunction \"f\"\nbranch %u yes %u no %u words %s\nend",
            program, next_block++, yes, no, words);
        ck_assert_int_eq(caif_hints_add(hints, "in", text, strlen(text)), CAIF_OK);
    }
}

static void add(unsigned sites, unsigned yes, unsigned no, const char *words)
{
    add_to("p", sites, yes, no, words);
}

static void set(const char *name, const char *value)
{
    ck_assert_int_eq(caif_hints_set(hints, name, value), CAIF_OK);
}

static const char *learn(void)
{
    const char *text;
    ck_assert_int_eq(caif_hints_train(hints), CAIF_OK);
    ck_assert_int_eq(caif_hints_show(hints, &text), CAIF_OK);
    return text;
}

START_TEST(gains_are_those_of_the_weather_data)
{
    struct cases days = {9, 5};
    struct cases humid = {3, 4};
    struct cases windy = {3, 3};
    ck_assert_double_eq_tol(information_gain(days, humid), 0.152, 0.001);
    ck_assert_double_eq_tol(information_gain(days, windy), 0.048, 0.001);
    ck_assert_double_eq_tol(gain_ratio(days, humid), 0.152, 0.001);
    ck_assert_double_eq_tol(gain_ratio(days, windy), 0.049, 0.001);

    /* One bit of class over the entropy of a quarter, 0.811. */
    ck_assert_double_eq_tol(gain_ratio((struct cases){2, 2}, (struct cases){1, 0}), 0.311 / 0.811,
                            0.001);
}

/* The book's 0.157 comes from a deviate that is interpolated in a short table. */
START_TEST(pessimistic_errors_are_those_of_the_voting_example)
{
    struct confidence quarter = confidence_of(0.25);
    ck_assert_double_eq_tol(quarter.deviate, 0.67449, 0.00001);
    ck_assert_double_eq_tol(confidence_of(0.01).deviate, 2.32635, 0.00001);
    ck_assert_double_eq_tol(pessimistic_errors((struct cases){6, 0}, quarter) / 6, 0.206, 0.001);
    ck_assert_double_eq_tol(pessimistic_errors((struct cases){0, 9}, quarter) / 9, 0.143, 0.001);
    ck_assert_double_eq_tol(pessimistic_errors((struct cases){1, 0}, quarter), 0.750, 0.001);
    ck_assert_double_eq_tol(pessimistic_errors((struct cases){15, 1}, quarter) / 16, 0.157, 0.003);
}

/* With ten cases and Laplace's rule, 11/12 and 1/12. */
START_TEST(the_papers_example_learns_that_can_is_likely)
{
    add(1, 1023, 0, "can file open");
    add(1, 0, 1023, "error file");
    assert_contains(learn(),
                    "\nif can\n  yes 0.916667 sites 1\nelse if error\n  yes 0.083333 sites 1\n"
                    "else\n  yes 0.5 sites 0\nend\n");
}

START_TEST(a_site_is_parted_between_its_ways)
{
    add(1, 4 * 13107, 13107, "ready"); /* 16 cases, so (12.8 + 1) / 18. */
    assert_contains(learn(), "if ready\n  yes 0.766667 sites 1\n");
}

/* "rare" has the better ratio, 0.18 against 0.12, but a gain of only 0.05 bits. */
START_TEST(a_word_of_less_than_average_gain_is_passed_over)
{
    add(1, 1023, 0, "common rare");
    add(6, 1023, 0, "common");
    add(3, 0, 1023, "common");
    add(3, 1023, 0, "other");
    add(7, 0, 1023, "other");
    assert_contains(learn(), "\nif common\n");
}

/* "wide" has the better gain, 0.39 against 0.35 bits, but a ratio of 0.39 against 0.41. */
START_TEST(the_gain_ratio_decides_and_not_the_gain)
{
    add(5, 1023, 0, "narrow wide");
    add(1, 31, 0, "narrow wide");
    add(1, 31, 0, "wide");
    add(3, 1023, 0, "wide");
    add(2, 0, 1023, "wide");
    add(1, 1023, 0, "x");
    add(4, 0, 1023, "x");
    add(4, 0, 1023, "y");
    assert_contains(learn(), "\nif narrow\n");
}

START_TEST(a_leaf_needs_its_fewest_cases)
{
    add(1, 1023, 0, "can");
    set("min_cases", "10");
    assert_contains(learn(), "if can\n  yes 0.75 sites 1\n");
    set("min_cases", "11");
    assert_lacks(learn(), "can");
}

START_TEST(a_test_that_changes_no_answer_is_pruned)
{
    add(8, 1, 0, "can open");
    add(6, 1, 0, "can");
    add(2, 0, 1, "can");
    add(8, 0, 1, "error");
    add(8, 0, 1, "failed");
    assert_contains(learn(), "if can\n  yes 0.833333 sites 16\n");
}

/* Three cases that agree may err at a rate of 1 - CF^(1/3): 0.37, or 0.54, which is no help. */
START_TEST(less_confidence_prunes_more)
{
    add(3, 1, 0, "can");
    set("confidence", "25");
    assert_contains(learn(), "if can");
    set("confidence", "10");
    assert_lacks(learn(), "can");
}

START_TEST(the_papers_tree_of_three_words_keeps_the_commonest)
{
    static const char *const words[] = {"can", "error", "valid", "debug", "more"};
    for (unsigned index = 0; index < COUNT_OF(words); index++) {
        add(6 - index, index % 2 ? 0 : 1023, index % 2 ? 1023 : 0, words[index]);
    }
    ck_assert_uint_eq(count_in(learn(), "if "), 5);

    set("max_tests", "3");
    ck_assert_uint_eq(count_in(learn(), "if "), 3);
    assert_contains(learn(), "if can");
    assert_contains(learn(), "if error");
}

START_TEST(a_hot_site_does_not_outvote_many)
{
    add(1, 0, UINT32_MAX, "can");
    add(12, 1023, 0, "can");
    assert_contains(learn(), "if can\n  yes 0.785714 sites 13\n"); /* (120 + 1) / (152 + 2) */
}

START_TEST(a_large_program_counts_as_much_as_a_small_one)
{
    add_to("large", 100, 0, 1023, "can");
    add_to("small", 2, 1023, 0, "can");
    add_to("smaller", 2, 1023, 0, "can");
    add_to("smallest", 2, 1023, 0, "can");
    set("program_cases", "20");
    assert_contains(learn(), "if can\n  yes 0.743902 sites 106\n"); /* (60 + 1) / (80 + 2) */
}

START_TEST(the_shape_of_a_test_is_no_name)
{
    add(9, 1023, 0, "is:nonnull");
    assert_lacks(learn(), "if ");
}

START_TEST(a_word_too_long_for_a_model_is_not_tested)
{
    add(1, 1023, 0, "aaaaaaaaaabbbbbbbbbbcccccccccc");
    add(1, 0, 1023, "ddddddddddeeeeeeeeeefffffffff");
    assert_contains(learn(), "\nif ddddddddddeeeeeeeeeefffffffff\n  yes 0.083333 sites 1\nelse\n");
}

START_TEST(the_largest_tree_can_be_read_back)
{
    for (unsigned index = 0; index < 400; index++) {
        char word[16];
        snprintf(word, sizeof word, "w%u", index);
        add(1, index % 2 * 1023, 1023 - index % 2 * 1023, word);
    }
    set("min_cases", "2");
    set("program_cases", "4000");
    const char *text = learn();
    ck_assert_uint_eq(count_in(text, "if "), HINT_TEST_LIMIT);
    ck_assert_int_eq(caif_hints_parse(hints, "in", text, strlen(text)), CAIF_OK);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, gains_are_those_of_the_weather_data);
    tcase_add_test(tests, pessimistic_errors_are_those_of_the_voting_example);
    tcase_add_test(tests, the_papers_example_learns_that_can_is_likely);
    tcase_add_test(tests, a_site_is_parted_between_its_ways);
    tcase_add_test(tests, a_word_of_less_than_average_gain_is_passed_over);
    tcase_add_test(tests, the_gain_ratio_decides_and_not_the_gain);
    tcase_add_test(tests, a_leaf_needs_its_fewest_cases);
    tcase_add_test(tests, a_test_that_changes_no_answer_is_pruned);
    tcase_add_test(tests, less_confidence_prunes_more);
    tcase_add_test(tests, the_papers_tree_of_three_words_keeps_the_commonest);
    tcase_add_test(tests, a_hot_site_does_not_outvote_many);
    tcase_add_test(tests, a_large_program_counts_as_much_as_a_small_one);
    tcase_add_test(tests, the_shape_of_a_test_is_no_name);
    tcase_add_test(tests, a_word_too_long_for_a_model_is_not_tested);
    tcase_add_test(tests, the_largest_tree_can_be_read_back);
}
