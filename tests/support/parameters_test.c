#include "harness/suite.h"
#include "support/parameters.h"

struct settings {
    uint64_t cache_bytes;
    uint64_t colour;
    uint64_t enabled;
};

static const char *const colours[] = {"red", "sea-green", "blue", NULL};

static const struct parameter entries[] = {
    {"cache_bytes", offsetof(struct settings, cache_bytes), 64, 8, 1 << 21, NULL, ""},
    {"colour", offsetof(struct settings, colour), 2, 0, 2, colours, ""},
    {"enabled", offsetof(struct settings, enabled), 0, 0, 1, parameter_switch, ""},
};

static const struct parameter_table table = {"option", entries, COUNT_OF(entries)};

static const struct {
    const char *name;
    const char *text;
    uint64_t value;
} accepted[] = {
    {"cache_bytes", "010", 10},
    {"Cache-Bytes", "0x20", 32},
    {"cache_bytes", "48 KB", 49152},
    {"cache_bytes", "2MiB", 2097152},
    {"colour", "SEA_GREEN", 1},
    {"enabled", "Yes", 1},
    {"enabled", "on", 1},
    {"enabled", "0", 0},
};

START_TEST(values_are_read_as_people_type_them)
{
    struct settings settings;
    struct diagnostic error;
    parameters_reset(&table, &settings);

    ck_assert(parameters_set(&table, &settings, accepted[_i].name, accepted[_i].text, &error));
    const struct parameter *parameter = parameters_find(&table, accepted[_i].name, &error);
    ck_assert_uint_eq(parameter_value(parameter, &settings), accepted[_i].value);
}
END_TEST

#define RANGE "cache_bytes must be a whole number from 8 to 2097152, not "

static const struct {
    const char *name;
    const char *text;
    const char *message;
} refused[] = {
    {"cache_bytes", "7", RANGE "'7'"},
    {"cache_bytes", "3M", RANGE "'3M'"},
    {"cache_bytes", "-8", RANGE "'-8'"},
    {"cache_bytes", "", RANGE "''"},
    {"cache_bytes", "8.5", RANGE "'8.5'"},
    {"cache_bytes", "18014398509481985K", RANGE "'18014398509481985K'"},
    {"colour", "1", "colour must be red, sea-green or blue, not '1'"},
    {"color", "red", "unknown option 'color'; did you mean 'colour'?"},
    {"cache_size", "8", "unknown option 'cache_size'; did you mean 'cache_bytes'?"},
    {"zzz", "8", "unknown option 'zzz'"},
};

START_TEST(a_refusal_names_the_cause_and_changes_nothing)
{
    struct settings settings;
    struct diagnostic error;
    parameters_reset(&table, &settings);

    ck_assert(!parameters_set(&table, &settings, refused[_i].name, refused[_i].text, &error));
    ck_assert_str_eq(error.message, refused[_i].message);
    ck_assert_uint_eq(settings.cache_bytes, 64);
    ck_assert_uint_eq(settings.colour, 2);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, values_are_read_as_people_type_them, accepted);
    add_table_test(tests, a_refusal_names_the_cause_and_changes_nothing, refused);
}
