/* Core files as people write them, and each way to get one wrong. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "config/parameter.h"

#define TEN "0000000000"
#define HUNDRED TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN

/* Loads the text, and returns what follows the file's name in the message. */
static const char *load(fusesim_config *config, const char *text, fusesim_status expected)
{
    int file = memfd_create("core", 0);
    ck_assert_int_eq(write(file, text, strlen(text)), strlen(text));
    char path[64];
    int length = snprintf(path, sizeof path, "/proc/self/fd/%d", file);

    fusesim_status status = fusesim_config_load(config, path);
    close(file);
    const char *message = fusesim_config_error(config);
    ck_assert_msg(status == expected, "%d: %s", status, message);
    return strncmp(message, path, length) == 0 ? message + length : message;
}

START_TEST(a_file_of_version_1_opens_for_good)
{
    fusesim_config *config = new_config("fixtures/version-1.ini");
    ck_assert_uint_eq(parameter(config, "fusion"), 4);
    ck_assert_uint_eq(parameter(config, "rob_entries"), 320);
    ck_assert_uint_eq(parameter(config, "l1d_bytes"), 98304);
    ck_assert_uint_eq(parameter(config, "branch_shares_alu"), false);
    ck_assert_uint_eq(parameter(config, "lq_search_fj"), 5000);
    ck_assert_uint_eq(parameter(config, "lq_entries"), 192);
    fusesim_config_destroy(config);
}
END_TEST

static const char *const spellings[] = {
    "[core]\nversion = 1\npreset = golden-cove\nrob_entries = 99\n",
    "version=1\nrob_entries=99\npreset=golden-cove",
    "\xef\xbb\xbf[core]\r\nversion = 1\r\n\r\npreset = golden-cove\r\nrob_entries = 99\r\n",
    "[core]\rversion = 1\rpreset = golden-cove\rrob_entries = 99\r",
    "[CORE]\nVersion = 1\nPRESET = Golden-Cove\nROB-Entries: 99\n",
    "  [core]\n    version = 1\n\t\tpreset\t=\tgolden-cove \n      rob_entries = 99\t\n",
    "version =\xc2\xa0\"1\"\npreset = 'golden-cove'\nrob_entries = 99\n",
    "version = 1 ; \"it's\n'preset'='golden-cove'#'\nrob_entries = 99\n",
    "\xef\xbb\xbf\"version\" = 1\npreset = golden-cove\nrob_entries = 99\n",
    "# a = b\n[core] ; c\nversion = 1#d\npreset = golden-cove;e\nrob_entries = 99 # f\n",
    "version = 1\npreset = golden-cove\n;" HUNDRED HUNDRED HUNDRED "\nrob_entries = 99\n",
};

START_TEST(every_spelling_reads_alike)
{
    fusesim_config *config = new_config("gracemont");
    load(config, spellings[_i], FUSESIM_OK);
    ck_assert_uint_eq(parameter(config, "rob_entries"), 99);
    ck_assert_uint_eq(parameter(config, "lq_entries"), 192);
    fusesim_config_destroy(config);
}
END_TEST

START_TEST(a_file_without_a_preset_starts_from_gracemont)
{
    fusesim_config *config = new_config("golden-cove");
    load(config, "version = 1\n", FUSESIM_OK);
    ck_assert_uint_eq(parameter(config, "lq_entries"), 80);
    fusesim_config_destroy(config);
}
END_TEST

#define START "version = 1\nlq_entries = 7\n"

static const struct {
    const char *text;
    fusesim_status status;
    const char *message;
} mistakes[] = {
    {"", FUSESIM_ERROR_FORMAT, ": a core file's first key must be 'version = 1'"},
    {"\nrob_entries = 4\nversion = 1\n", FUSESIM_ERROR_FORMAT, ":2: a core file's first key"},
    {"version = 2\nnew_key = 1\n", FUSESIM_ERROR_UNSUPPORTED, ":1: version 2 needs a newer"},
    {"version = one\n", FUSESIM_ERROR_FORMAT, ":1: version must be a whole number"},
    {START "LQ-entries = 7\n", FUSESIM_ERROR_FORMAT, ":3: lq_entries is already set on line 2"},
    {START "version = 1\n", FUSESIM_ERROR_FORMAT, ":3: version is already set on line 1"},
    {START "rob_entrys = 7\n", FUSESIM_ERROR_PARAMETER,
     ":3: unknown key 'rob_entrys'; did you mean 'rob_entries'?"},
    {START "prest = x\n", FUSESIM_ERROR_PARAMETER,
     ":3: unknown key 'prest'; did you mean 'preset'"},
    {START "preset = gracemount\n", FUSESIM_ERROR_PARAMETER,
     ":3: unknown core 'gracemount'; did you mean 'gracemont'?"},
    {START "rob_entries =\n", FUSESIM_ERROR_PARAMETER, ":3: rob_entries must be a whole number"},
    {START "l2_bytes = 1,024\n", FUSESIM_ERROR_PARAMETER, ":3: l2_bytes must be a whole number"},
    {START "functional = on\n", FUSESIM_ERROR_PARAMETER, ":3: functional belongs to a run"},
    {START "alu_ports = 1\nsq_entries = 9\n", FUSESIM_ERROR_PARAMETER,
     ":3: multiply_ports (2) must not exceed alu_ports (1)"},
    {START "[cache]\nl2_ways = 4\n", FUSESIM_ERROR_FORMAT, ":4: l2_ways is in the unknown section"},
    {START "rob_entries 4\nbogus = 1\n", FUSESIM_ERROR_FORMAT, ":3: expected 'name = value'"},
    {START "[core\n", FUSESIM_ERROR_FORMAT, ":3: expected 'name = value'"},
    {START "rob_entries = " HUNDRED HUNDRED "4\n", FUSESIM_ERROR_FORMAT,
     ":3: the line is too long"},
    {START "rules = veyron-v2\n", FUSESIM_ERROR_PARAMETER,
     ":3: unknown rule set or file 'veyron-v2'; did you mean 'veyron-v1'?"},
    {START "rules = \"a ;b #c'd\" ;e\n", FUSESIM_ERROR_PARAMETER,
     ":3: unknown rule set or file 'a ;b #c'd'"},
    {START "rules = o'brien\n", FUSESIM_ERROR_PARAMETER, ":3: unknown rule set or file 'o'brien'"},
    {START "rules = 'veyron-v1\n", FUSESIM_ERROR_FORMAT, ":3: a quote is not closed"},
    {START "'#rob' = 3\n", FUSESIM_ERROR_PARAMETER, ":3: unknown key '#rob'"},
    {START "rules =\n", FUSESIM_ERROR_PARAMETER, ":3: rules needs a value"},
    {START "rules_off = load-pair, stor-pair\n", FUSESIM_ERROR_PARAMETER,
     ":3: unknown rule 'stor-pair'"},
    {START "register_write_ports = 1\n", FUSESIM_ERROR_PARAMETER,
     ":3: the rule 'load-pair' writes up to 2"},
    {"\177ELF\2\1\1", FUSESIM_ERROR_FORMAT, ":1: this is binary data"},
};

START_TEST(a_mistake_is_named_with_its_line_and_changes_nothing)
{
    fusesim_config *config = new_config("golden-cove");
    const char *message = load(config, mistakes[_i].text, mistakes[_i].status);
    ck_assert_msg(strstr(message, mistakes[_i].message) == message, "%s", message);
    ck_assert_uint_eq(parameter(config, "lq_entries"), 192);
    fusesim_config_destroy(config);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_file_of_version_1_opens_for_good);
    add_table_test(tests, every_spelling_reads_alike, spellings);
    tcase_add_test(tests, a_file_without_a_preset_starts_from_gracemont);
    add_table_test(tests, a_mistake_is_named_with_its_line_and_changes_nothing, mistakes);
}
