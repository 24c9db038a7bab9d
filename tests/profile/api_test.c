/* Reading profiles and applying them. The end-to-end tests run the programs that write them. */
#include <stdlib.h>
#include <string.h>

#include "caif/profile.h"
#include "harness/allocation.h"
#include "harness/ir.h"
#include "harness/suite.h"
#include "ir/weights.h"

static const char code[] = "target triple = \"riscv64-unknown-linux-gnu\"\n"
                           "define void @\"Spin\\22\"(i1 %x) {\n"
                           "a: br label %b\n"
                           "b: br i1 %x, label %b, label %c\n"
                           "c: ret void }";

/* Version 1 gives that code this checksum for good. */
#define HEADING "caif-profile 1\nfunction \"Spin\\22\" checksum 8a21f21ac6c520e8 blocks 3\n"
#define BLOCKS "block 0 runs 2\nblock 1 runs 90 edges 88 2\nblock 2 runs 2\n"
#define CLEAN HEADING BLOCKS "end\n"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static caif_profile *profile;
static LLVMModuleRef module;

static void set_up(void)
{
    ck_assert_int_eq(caif_profile_create(&profile), CAIF_OK);
    module = ir_parse(code);
}

static void tear_down(void)
{
    caif_profile_destroy(profile);
    ir_dispose(module);
}

static caif_status add(const char *text)
{
    return caif_profile_add(profile, "in", text, strlen(text));
}

static void assert_applies(const char *expected)
{
    ck_assert_int_eq(caif_profile_apply(profile, module), CAIF_OK);
    ck_assert_pstr_eq(caif_profile_warning(profile, 0), NULL);
    ir_verify(module);
    char *text = ir_print(module);
    ck_assert_msg(strstr(text, expected), "%s", text);
    LLVMDisposeMessage(text);
}

static const char *const spellings[] = {
    CLEAN,
    HEADING BLOCKS "end",
    BYTE_ORDER_MARK CLEAN BYTE_ORDER_MARK "caif-profile 1\nend\n",
    "\r\n \r\nCAIF-Profile 1\r\n# Why\r\nFUNCTION \"Spin\\22\" CHECKSUM 8A21F21AC6C520E8 Blocks 3 "
    "\r\n\r\n\tBLOCK 0 RUNS 2\rblock  1 runs 90 EDGES 88\t2 # Hot\r\nblock 2 runs 2\r\nEND\r\n\r\n",
};

START_TEST(line_ends_case_and_blank_lines_do_not_matter)
{
    ck_assert_msg(add(spellings[_i]) == CAIF_OK, "%s", caif_profile_error(profile));
    assert_applies("\"branch_weights\", i32 88, i32 2}");
}

static const struct {
    const char *text;
    const char *message;
} damaged[] = {
    {"", "in:1: expected 'caif-profile', but the file ends"},
    {"\177ELF", "in:1: expected 'caif-profile', not '?ELF'"},
    {"\377\376c", "in:1: the file is in UTF-16; save it as UTF-8"},
    {"\ncaif-profile 2\n", "in:2: the profile has version 2, and this CAIF reads version 1"},
    {HEADING BLOCKS, "in:5: expected 'function' or 'end', but the file ends"},
    {HEADING "block 0 runs 2\nend\n", "in:4: expected 'block', not 'end'"},
    {HEADING "block 1 runs 2\n", "in:3: expected block 0, not block 1"},
    {HEADING "block 0 runs -2\n", "in:3: expected a count, not '-2'"},
    {HEADING "block 0 runs 18446744073709551616\n",
     "in:3: expected a count, not '18446744073709551616'"},
    {HEADING "block 0 runs 2 edges 2\n", "in:3: expected a count, but the line ends"},
    {HEADING "block 0 runs 2 2\n", "in:3: expected the end of the line, not '2'"},
    {"caif-profile 1\nfunction \"f\n", "in:2: expected a closing quote, but the line ends"},
    {"caif-profile 1\nfunction \"f\" checksum 0 blocks 0\n",
     "in:2: a function has at least one block"},
    {CLEAN "\r\njunk", "in:8: expected 'caif-profile', not 'junk'"},
};

START_TEST(damage_is_named_with_its_line_and_adds_nothing)
{
    ck_assert_int_eq(add(CLEAN), CAIF_OK);
    ck_assert_int_eq(add(damaged[_i].text), CAIF_ERROR_INVALID_PROFILE);
    ck_assert_str_eq(caif_profile_error(profile), damaged[_i].message);
    assert_applies("\"function_entry_count\", i64 2}");
}

START_TEST(a_file_that_is_cut_anywhere_is_refused)
{
    for (size_t size = 1; size < strlen(CLEAN) - 1; size++) {
        char *start = memcpy(malloc(size), CLEAN, size);
        ck_assert_int_eq(caif_profile_add(profile, "in", start, size), CAIF_ERROR_INVALID_PROFILE);
        free(start);
    }
}

START_TEST(sums_saturate_and_weights_are_scaled_to_fit)
{
    static const char huge[] = HEADING "block 0 runs 1\n"
                                       "block 1 runs 9 edges 18446744073709551615 1\n"
                                       "block 2 runs 1\nend\n";
    ck_assert_int_eq(add(huge), CAIF_OK);
    ck_assert_int_eq(add(huge), CAIF_OK);
    assert_applies("\"branch_weights\", i32 -2, i32 1}"); /* (2^64 - 1) / (2^32 + 2) */
}

START_TEST(the_summary_tells_hot_from_cold)
{
    ck_assert_int_eq(add(HEADING "block 0 runs 5\nblock 1 runs 9000 edges 8995 5\n"
                                 "block 2 runs 5\nend\n"),
                     CAIF_OK);
    assert_applies("!{!\"TotalCount\", i64 9010}");

    struct ir_module ir = ir_module_describe(module);
    uint64_t count = 0;
    ck_assert(weights_read_threshold(&ir, SHARE_HOT, &count));
    ck_assert_uint_eq(count, 9000);
    ck_assert(weights_read_threshold(&ir, SHARE_NOT_COLD, &count));
    ck_assert_uint_eq(count, 5);
}

START_TEST(counts_of_another_shape_are_stale_whatever_their_checksum)
{
    ck_assert_int_eq(add(HEADING "block 0 runs 2\nblock 1 runs 9\nblock 2 runs 2\nend\n"), CAIF_OK);
    ck_assert_int_eq(caif_profile_apply(profile, module), CAIF_OK);
    ck_assert_ptr_nonnull(strstr(caif_profile_warning(profile, 0), "stale for 'Spin\"'"));
    ck_assert_ptr_null(caif_profile_warning(profile, 1));
}

static caif_status do_everything(void)
{
    caif_status status = add(CLEAN);
    status = status == CAIF_OK ? caif_profile_apply(profile, module) : status;
    return status == CAIF_OK ? caif_profile_instrument(profile, module, "counts") : status;
}

START_TEST(every_failed_allocation_is_reported)
{
    size_t number = 1;
    for (bool has_failed = true; has_failed; number++) {
        allocation_fail_at(number);
        caif_status status = do_everything();
        has_failed = allocation_stop_failing();
        ck_assert_int_eq(status, has_failed ? CAIF_ERROR_MEMORY : CAIF_OK);
        ir_verify(module);
        tear_down();
        set_up();
    }
    ck_assert_uint_gt(number, 5);
}

START_TEST(null_arguments_are_refused)
{
    ck_assert_int_eq(caif_profile_create(NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_profile_add(NULL, "in", "", 0), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_profile_add(profile, "in", NULL, 0), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_profile_apply(NULL, module), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_profile_apply(profile, NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_profile_instrument(profile, module, NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_ptr_null(caif_profile_warning(NULL, 0));
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_table_test(tests, line_ends_case_and_blank_lines_do_not_matter, spellings);
    add_table_test(tests, damage_is_named_with_its_line_and_adds_nothing, damaged);
    tcase_add_test(tests, a_file_that_is_cut_anywhere_is_refused);
    tcase_add_test(tests, sums_saturate_and_weights_are_scaled_to_fit);
    tcase_add_test(tests, the_summary_tells_hot_from_cold);
    tcase_add_test(tests, counts_of_another_shape_are_stale_whatever_their_checksum);
    tcase_add_test(tests, every_failed_allocation_is_reported);
    tcase_add_test(tests, null_arguments_are_refused);
}
