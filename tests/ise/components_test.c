/* Reading component tables. */
#include "harness/suite.h"
#include "ise/components.h"

#include <string.h>

#define HEADER "caif-components 1\n"

static struct diagnostic error;

static bool parse(struct component_table *table, const char *text)
{
    return components_parse(table, "my.components", text, strlen(text), &error);
}

START_TEST(the_shipped_text_gives_every_row)
{
    struct component_table table;
    memset(&table, 0xff, sizeof table);
    ck_assert_msg(parse(&table, default_components_text), "%s", error.message);

    struct component_table shipped = components_default();
    for (size_t kind = 0; kind < COMPONENT_COUNT; kind++) {
        ck_assert_uint_eq(table.of[kind].software_cycles, shipped.of[kind].software_cycles);
    }
}
END_TEST

static const char *const spellings[] = {
    HEADER "float_add 2 1.4 12.125\n",
    HEADER "float_add 2 01.40000 12.125",
    "\xEF\xBB\xBF# mine\r\nCAIF-Components 1\r\n\r\n\tFloat-Add\t2\t1.4  12.125 # fast\r\n",
};

START_TEST(a_row_replaces_only_its_kind)
{
    struct component_table table = components_default();
    struct component_table expected = table;
    expected.of[COMPONENT_FLOAT_ADD] = (struct component){2, 1400, 12125};
    ck_assert_msg(parse(&table, spellings[_i]), "%s", error.message);
    ck_assert_mem_eq(&table, &expected, sizeof table);
}
END_TEST

static const struct {
    const char *text;
    const char *message;
} faults[] = {
    {"", ":1: expected 'caif-components', but the file ends"},
    {"caif-components 2\n", ":1: the component table has version 2"},
    {HEADER "load 9\nmultipy 3 2.4 16\n", ":3: unknown component 'multipy'"},
    {HEADER "multipy 3 2.4 16\n", "'multiply'"},
    {HEADER "load 9\n\nLOAD 9\n", ":4: 'load' already has a row, on line 2"},
    {HEADER "load 2 0.5 1\n", "so it has only cycles"},
    {HEADER "load 1001\n", "at most 1000 cycles"},
    {HEADER "add 1.5 1 1\n", "a whole number of cycles, not '1.5'"},
    {HEADER "add 1 0,5 1\n", "after a point, not '0,5'"},
    {HEADER "add 1 -1 1\n", "a delay from 0 to 1000"},
    {HEADER "add 1 . 1\n", "a delay from 0 to 1000"},
    {HEADER "add 1 0.0005 1\n", "at most three digits"},
    {HEADER "add 1 18446744073709551616.5 1\n", "a delay from 0 to 1000"},
    {HEADER "add 1 1 10000.001\n", "an area from 0 to 10000"},
    {HEADER "add 1 0.5\n", "but the line ends"},
    {HEADER "add 1 0.5 1 1\n", "expected the end of the line"},
    {HEADER "multiply 3 2 16\n", "'multiply' alone would be quicker as logic"},
};

START_TEST(a_bad_table_names_its_fault_and_changes_nothing)
{
    struct component_table table = components_default();
    struct component_table before = table;
    ck_assert(!parse(&table, faults[_i].text));
    ck_assert_msg(strstr(error.message, "my.components:") == error.message &&
                      strstr(error.message, faults[_i].message),
                  "%s", error.message);
    ck_assert_mem_eq(&table, &before, sizeof table);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_shipped_text_gives_every_row);
    add_table_test(tests, a_row_replaces_only_its_kind, spellings);
    add_table_test(tests, a_bad_table_names_its_fault_and_changes_nothing, faults);
}
