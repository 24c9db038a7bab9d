/* Options by name, and the table that describes them. */
#include "outcome.h"

static uint64_t value_of(caif_options *options, const char *name)
{
    uint64_t value;
    ck_assert_int_eq(caif_options_get(options, name, &value), CAIF_OK);
    return value;
}

static void check_option(caif_options *options, const caif_option_info *info)
{
    ck_assert_uint_eq(value_of(options, info->name), info->default_value);
    ck_assert(info->minimum <= info->default_value && info->default_value <= info->maximum);
    ck_assert_int_eq(info->help[strlen(info->help) - 1], '.');

    for (uint64_t value = 0; info->choices && value <= info->maximum; value++) {
        ck_assert_int_eq(caif_options_set(options, info->name, info->choices[value]), CAIF_OK);
        ck_assert_uint_eq(value_of(options, info->name), value);
    }
    ck_assert(!info->choices || !info->choices[info->maximum + 1]);
}

START_TEST(every_option_behaves_as_it_is_described)
{
    caif_options *options;
    ck_assert_int_eq(caif_options_create(&options), CAIF_OK);
    caif_option_info info = {.size = sizeof info};
    for (size_t index = 0; index < caif_option_count(); index++) {
        ck_assert_int_eq(caif_option_describe(index, &info), CAIF_OK);
        check_option(options, &info);
    }
    ck_assert_int_eq(caif_option_describe(caif_option_count(), &info), CAIF_ERROR_ARGUMENT);
    caif_options_destroy(options);
}

static const struct {
    const char *name;
    const char *text;
    const char *message;
} refused[] = {
    {"level", "most", "level must be off, paper or full, not 'most'"},
    {"rules", "mine.rules", "cannot read 'mine.rules': No such file or directory"},
    {"unroll_limit", "0", "unroll_limit must be a whole number from 1 to 1000, not '0'"},
    {"unrol", "on", "unknown option 'unrol'; did you mean 'unroll'?"},
};

START_TEST(a_refused_value_is_explained_and_changes_nothing)
{
    caif_options *options = options_with(NULL, NULL);
    ck_assert_str_eq(caif_options_error(options), "");
    ck_assert_int_eq(caif_options_set(options, refused[_i].name, refused[_i].text),
                     CAIF_ERROR_OPTION);
    ck_assert_str_eq(caif_options_error(options), refused[_i].message);
    ck_assert_uint_eq(value_of(options, "level"), 2);
    ck_assert_uint_eq(value_of(options, "rules"), 1);
    ck_assert_uint_eq(value_of(options, "unroll_limit"), 50);
    caif_options_destroy(options);
}

START_TEST(missing_arguments_are_errors)
{
    caif_options *options = options_with(NULL, NULL);
    caif_option_info unsized = {0};
    ck_assert_int_eq(caif_options_create(NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_options_set(NULL, "level", "off"), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_options_set(options, "level", NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_options_get(options, "level", NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_option_describe(0, &unsized), CAIF_ERROR_ARGUMENT);
    caif_options_destroy(options);
    caif_options_destroy(NULL);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_option_behaves_as_it_is_described);
    add_table_test(tests, a_refused_value_is_explained_and_changes_nothing, refused);
    tcase_add_test(tests, missing_arguments_are_errors);
}
