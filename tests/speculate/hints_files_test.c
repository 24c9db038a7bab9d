/* Models and training files through the API: what they mean, and how damage is reported. */
#include <caif/hints.h>
#include <stdio.h>

#include "api/options.h"
#include "harness/allocation.h"
#include "harness/suite.h"

#define ORIGIN "caif-hints 1\nprograms \"p\"\nprior sites 0.5 executions 0.25\n"
#define LEAF "yes 0.5 sites 1\n"
#define MODEL                                                                            \
    ORIGIN "if is:nonnull\n  if can\n    yes 0.9 sites 2\n  else\n    yes 0.7 sites 3\n" \
           "else if error\n  yes 0.000001 sites 4\nelse\n  yes 1 sites 0\nend\n"

#define FUNCTION "caif-branches 1\nprogram \"p\"\nfunction \"f\"\n"
#define BRANCHES FUNCTION "branch 1 yes 90 no 1 llvm 0.5 words can open\nend\n"

static caif_hints *hints;

static void set_up(void)
{
    ck_assert_int_eq(caif_hints_create(&hints), CAIF_OK);
}

static void tear_down(void)
{
    caif_hints_destroy(hints);
}

static caif_status parse(const char *text)
{
    return caif_hints_parse(hints, "in", text, strlen(text));
}

static caif_status add(const char *text)
{
    return caif_hints_add(hints, "in", text, strlen(text));
}

static const char *shown(void)
{
    const char *text;
    ck_assert_int_eq(caif_hints_show(hints, &text), CAIF_OK);
    return text;
}

static const struct {
    const char *words[2];
    double yes;
} answers[] = {
    {{"can", "is:nonnull"}, 0.9},
    {{"error", "zoo"}, 0.000001},
    {{"is:nonnull", "zoo"}, NO_OPINION},
    {{"can", "zoo"}, NO_OPINION},
};

START_TEST(options_copy_a_model_that_answers_only_for_its_names)
{
    caif_options *options;
    ck_assert_int_eq(caif_options_create(&options), CAIF_OK);
    ck_assert_int_eq(parse(MODEL), CAIF_OK);
    ck_assert_int_eq(caif_options_set_hints(options, hints), CAIF_OK);
    ck_assert_int_eq(parse(ORIGIN LEAF "end"), CAIF_OK);
    ck_assert_int_eq(caif_options_set(options, "hints", "CMakeLists.txt"), CAIF_ERROR_OPTION);
    struct settings settings = settings_of(options);
    caif_options_destroy(options);

    double yes;
    struct bag bag = {answers[_i].words, 2};
    ck_assert_int_eq(hint_model_predict(settings_hint_model(&settings), bag, &yes),
                     answers[_i].yes >= 0);
    ck_assert_double_eq_tol(yes, answers[_i].yes, 1e-9);
}

START_TEST(the_option_switches_between_no_model_a_file_and_the_shipped_one)
{
    caif_options *options;
    ck_assert_int_eq(caif_options_create(&options), CAIF_OK);
    ck_assert_int_eq(caif_options_set(options, "hints", "fixtures/version1.model"), CAIF_OK);
    struct settings settings = settings_of(options);
    ck_assert_uint_eq(settings_hint_model(&settings)->node_count, 7);

    ck_assert_int_eq(caif_options_set(options, "Hints", "OFF"), CAIF_OK);
    settings = settings_of(options);
    ck_assert_ptr_null(settings_hint_model(&settings));

    ck_assert_int_eq(caif_options_set(options, "hints", "Default"), CAIF_OK);
    settings = settings_of(options);
    struct settings defaults = settings_default();
    ck_assert_mem_eq(settings_hint_model(&settings), &defaults.hint_model,
                     sizeof defaults.hint_model);
    caif_options_destroy(options);
}

START_TEST(spelling_and_layout_do_not_matter)
{
    ck_assert_int_eq(parse("\xEF\xBB\xBF# Mine.\r\nCAIF-Hints 1\r\n\r\nPrograms \"p\"\r"
                           "PRIOR sites .5 executions 0.250\nIF Is:NonNull\nif CAN # Why.\n"
                           "\tYes 0.9 sites 2\nElse yes 0.7 sites 3\nelse\nif error\n"
                           "yes 0.000001 sites 4\n\nelse\nyes 1.0 sites 0\nEND"),
                     CAIF_OK);
    ck_assert_str_eq(shown(), MODEL);
}

struct damage {
    const char *text;
    const char *message;
};

static const struct damage damaged_models[] = {
    {"", "in:1: expected 'caif-hints', but the file ends"},
    {"\xFF\xFE"
     "c",
     "in:1: the file is in UTF-16; save it as UTF-8"},
    {BRANCHES, "in:1: this is a training file; 'caif hints train' makes a model"},
    {"caif-hints 2\n", "in:1: the model has version 2, and this CAIF reads version 1"},
    {"caif-hints 1\nprograms p\n", "in:2: expected a name in quotes, not 'p'"},
    {ORIGIN "end\n", "in:4: expected 'if' or 'yes', not 'end'"},
    {ORIGIN "yes nan sites 1\n", "in:4: expected a probability from 0 to 1, not 'nan'"},
    {ORIGIN "yes 1.01 sites 1\n", "in:4: expected a probability from 0 to 1, not '1.01'"},
    {ORIGIN "yes -0.5 sites 1\n", "in:4: expected a probability from 0 to 1, not '-0.5'"},
    {ORIGIN "yes 0,5 sites 1\n", "in:4: expected a probability from 0 to 1, not '0,5'"},
    {ORIGIN "yes 0.5.5 sites 1\n", "in:4: expected a probability from 0 to 1, not '0.5.5'"},
    {ORIGIN "yes . sites 1\n", "in:4: expected a probability from 0 to 1, not '.'"},
    {ORIGIN "yes 1 sites 4294967296\n", "in:4: a leaf cannot have 4294967296 sites"},
    {ORIGIN "if\n", "in:4: expected a word, but the line ends"},
    {ORIGIN "if can open\n", "in:4: expected the end of the line, not 'open'"},
    {ORIGIN "if aaaaaaaaaabbbbbbbbbbcccccccccc\n", "in:4: a word has at most 29 bytes"},
    {ORIGIN "if can\n" LEAF "end\n", "in:6: expected 'else', not 'end'"},
    {ORIGIN LEAF LEAF "end\n", "in:5: expected 'end', not 'yes'"},
    {ORIGIN LEAF "end\n" MODEL, "in:6: expected the end of the file, not 'caif-hints'"},
};

START_TEST(a_damaged_model_is_named_with_its_line_and_changes_nothing)
{
    ck_assert_int_eq(parse(MODEL), CAIF_OK);
    ck_assert_int_eq(parse(damaged_models[_i].text), CAIF_ERROR_INVALID_HINTS);
    ck_assert_str_eq(caif_hints_error(hints), damaged_models[_i].message);
    ck_assert_str_eq(shown(), MODEL);
}

static const struct damage damaged_branches[] = {
    {"", "in:1: expected 'caif-branches', but the file ends"},
    {MODEL, "in:1: this is a model, where a training file was expected"},
    {"caif-branches 0\n", "in:1: the training file has version 0, and this CAIF reads version 1"},
    {"caif-branches 1\nfunction \"f\"\n", "in:2: expected 'program', not 'function'"},
    {"caif-branches 1\nprogram \"p\"\nbranch 1",
     "in:3: expected 'function' or 'end', not 'branch'"},
    {FUNCTION "branch 1 yes -1", "in:4: expected a count, not '-1'"},
    {FUNCTION "branch 1 yes 18446744073709551616",
     "in:4: expected a count, not '18446744073709551616'"},
    {FUNCTION "branch 1 yes 1 no 1 llvm inf",
     "in:4: expected a probability from 0 to 1, not 'inf'"},
    {FUNCTION "branch 1 yes 1 no 1 can\n", "in:4: expected 'words', not 'can'"},
    {FUNCTION "branch 1 yes 0 no 0 words \"a\"\n", "in:4: expected a word, not '\"a\"'"},
    {FUNCTION "branch 1 yes 1 no 1 words a\n" BRANCHES,
     "in:5: expected 'branch', 'function' or 'end', not 'caif-branches'"},
    {BRANCHES "junk", "in:6: expected 'caif-branches', not 'junk'"},
};

START_TEST(a_damaged_training_file_is_named_with_its_line_and_adds_nothing)
{
    ck_assert_int_eq(add(damaged_branches[_i].text), CAIF_ERROR_INVALID_HINTS);
    ck_assert_str_eq(caif_hints_error(hints), damaged_branches[_i].message);
    ck_assert_int_eq(caif_hints_train(hints), CAIF_ERROR_STATE);
}

static const struct {
    const char *text;
    caif_status (*read)(caif_hints *, const char *, const char *, size_t);
} kinds[] = {{"# A comment.\n" MODEL, caif_hints_parse}, {BRANCHES, caif_hints_add}};

START_TEST(a_file_that_is_cut_or_has_a_zero_anywhere_is_refused)
{
    size_t length = strlen(kinds[_i].text);
    for (size_t position = 0; position + 1 < length; position++) {
        char text[512];
        memcpy(text, kinds[_i].text, length + 1);
        ck_assert_int_eq(kinds[_i].read(hints, "in", text, position), CAIF_ERROR_INVALID_HINTS);
        text[position] = '\0';
        ck_assert_int_eq(kinds[_i].read(hints, "in", text, length), CAIF_ERROR_INVALID_HINTS);
    }
}

START_TEST(nesting_stops_at_the_limit)
{
    char text[8192];
    struct writer out = {text, sizeof text, 0};
    put(&out, ORIGIN);
    for (int depth = 0; depth < 1000; depth++) {
        put(&out, "if a\n");
    }
    ck_assert_int_eq(parse(text), CAIF_ERROR_INVALID_HINTS);
    ck_assert_str_eq(caif_hints_error(hints), "in:259: a model has at most 255 tests");
}

START_TEST(sums_of_runs_saturate)
{
    for (int run = 0; run < 2; run++) {
        ck_assert_int_eq(add(FUNCTION "branch 1 yes 9223372036854775808 no 1 words\nend"), CAIF_OK);
    }
    caif_hint_score score = {.size = sizeof score};
    ck_assert_int_eq(caif_hints_evaluate(hints, false), CAIF_OK);
    ck_assert_int_eq(caif_hints_get_score(hints, 0, &score), CAIF_OK);
    ck_assert_uint_eq(score.sites, 1);
    ck_assert_uint_eq(score.executions, UINT64_MAX);
}

static caif_status do_everything(void)
{
    const char *text;
    caif_status status = caif_hints_create(&hints);
    status = status == CAIF_OK ? parse(MODEL) : status;
    status = status == CAIF_OK ? add(BRANCHES) : status;
    status = status == CAIF_OK ? add("caif-branches 1\nprogram \"q\"\nfunction \"f\"\n"
                                     "branch 1 yes 0 no 99 words error\nend\n")
                               : status;
    status = status == CAIF_OK ? caif_hints_train(hints) : status;
    status = status == CAIF_OK ? caif_hints_evaluate(hints, true) : status;
    return status == CAIF_OK ? caif_hints_show(hints, &text) : status;
}

START_TEST(every_failed_allocation_is_reported)
{
    size_t number = 1;
    for (bool has_failed = true; has_failed; number++) {
        tear_down();
        allocation_fail_at(number);
        caif_status status = do_everything();
        has_failed = allocation_stop_failing();
        ck_assert_int_eq(status, has_failed ? CAIF_ERROR_MEMORY : CAIF_OK);
    }
    ck_assert_uint_gt(number, 8);
}

START_TEST(null_arguments_are_refused)
{
    caif_hint_score score = {.size = sizeof score};
    ck_assert_int_eq(caif_hints_create(NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_hints_parse(hints, "in", NULL, 0), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_hints_show(hints, NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_hints_add(NULL, "in", "", 0), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_hints_set(hints, "confidence", NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_hints_train(NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_hints_evaluate(NULL, false), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_hints_get_score(hints, 0, &score), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_options_set_hints(NULL, hints), CAIF_ERROR_ARGUMENT);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_table_test(tests, options_copy_a_model_that_answers_only_for_its_names, answers);
    tcase_add_test(tests, the_option_switches_between_no_model_a_file_and_the_shipped_one);
    tcase_add_test(tests, spelling_and_layout_do_not_matter);
    add_table_test(tests, a_damaged_model_is_named_with_its_line_and_changes_nothing,
                   damaged_models);
    add_table_test(tests, a_damaged_training_file_is_named_with_its_line_and_adds_nothing,
                   damaged_branches);
    add_table_test(tests, a_file_that_is_cut_or_has_a_zero_anywhere_is_refused, kinds);
    tcase_add_test(tests, nesting_stops_at_the_limit);
    tcase_add_test(tests, sums_of_runs_saturate);
    tcase_add_test(tests, every_failed_allocation_is_reported);
    tcase_add_test(tests, null_arguments_are_refused);
}
