/* Structures that a caller of another release passes in, and the libraries' versions. */
#include <stdio.h>
#include <string.h>

#include "caif/caif.h"
#include "fusesim/fusesim.h"
#include "harness/ir.h"
#include "harness/suite.h"

/* ld a1, 0(a0); addi a3, a3, 1; ld a2, 8(a0) */
static const uint32_t code[] = {0x00053583, 0x00168693, 0x00853603};

static const struct {
    size_t size;
    uint64_t later_field;
    caif_status status;
} block_callers[] = {
    {offsetof(caif_block_input, scratch), 1, CAIF_OK},
    {sizeof(caif_block_input) + 8, 0, CAIF_OK},
    {sizeof(caif_block_input) + 8, 1, CAIF_ERROR_ARGUMENT},
    {offsetof(caif_block_input, live_out), 0, CAIF_ERROR_ARGUMENT},
    {sizeof(caif_block_input *), 0, CAIF_ERROR_ARGUMENT},
    {sizeof(caif_block_input) - 1, 0, CAIF_ERROR_ARGUMENT},
    {SIZE_MAX - 7, 0, CAIF_ERROR_ARGUMENT},
};

START_TEST(a_block_is_read_as_far_as_its_size_and_an_unknown_request_is_refused)
{
    struct {
        caif_block_input known;
        uint64_t later_field;
    } input = {{.size = block_callers[_i].size,
                .code = code,
                .code_bytes = sizeof code,
                .live_out = UINT64_MAX},
               block_callers[_i].later_field};
    /* If it were read, this count without an array would be an error. */
    input.known.pinned_count = input.known.size == offsetof(caif_block_input, scratch);

    caif_block *block;
    caif_block_result result = {.size = sizeof result};
    ck_assert_int_eq(caif_block_create(NULL, &block), CAIF_OK);
    caif_status status = caif_block_schedule(block, &input.known, &result);
    ck_assert_int_eq(status, block_callers[_i].status);
    ck_assert_uint_eq(result.pairs_after, status == CAIF_OK);
    caif_block_destroy(block);
}
END_TEST

START_TEST(a_region_is_read_as_far_as_its_size_and_an_unknown_request_is_refused)
{
    fusesim_config *config;
    fusesim_core *core;
    ck_assert_int_eq(fusesim_config_create(&config), FUSESIM_OK);
    ck_assert_int_eq(fusesim_core_create(config, &core), FUSESIM_OK);

    /* A period needs a length. */
    struct {
        fusesim_region known;
        uint64_t later_field;
    } region = {{.size = sizeof region.known, .sample_period = 100}, 1};
    ck_assert_int_eq(fusesim_core_set_region(core, &region.known), FUSESIM_ERROR_PARAMETER);
    region.known.size = sizeof region;
    ck_assert_int_eq(fusesim_core_set_region(core, &region.known), FUSESIM_ERROR_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(fusesim_core_error(core), "later release"));
    region.known.size = offsetof(fusesim_region, sample_period);
    ck_assert_int_eq(fusesim_core_set_region(core, &region.known), FUSESIM_OK);

    fusesim_core_destroy(core);
    fusesim_config_destroy(config);
}
END_TEST

static caif_alias_result never(void *context, const caif_location *left, const caif_location *right)
{
    (void)context;
    (void)left;
    (void)right;
    return CAIF_ALIAS_NO;
}

START_TEST(an_oracle_is_asked_only_what_lies_within_its_size)
{
    LLVMModuleRef module = ir_parse("define void @f(ptr %p, ptr %q) { ret void }");
    caif_oracle oracle = {
        .size = _i ? sizeof oracle : offsetof(caif_oracle, alias_across_iterations),
        .alias_across_iterations = never,
    };
    caif_options *options;
    caif_alias *alias;
    ck_assert_int_eq(caif_options_create(&options), CAIF_OK);
    ck_assert_int_eq(caif_options_set_oracle(options, &oracle), CAIF_OK);
    ck_assert_int_eq(caif_alias_create(module, options, &alias), CAIF_OK);

    caif_alias_result result;
    ck_assert_int_eq(
        caif_alias_query_pointers(alias, ir_find(module, "p"), 8, ir_find(module, "q"), 8, &result),
        CAIF_OK);
    ck_assert_int_eq(result, _i ? CAIF_ALIAS_NO : CAIF_ALIAS_MAY);

    caif_alias_destroy(alias);
    caif_options_destroy(options);
    ir_dispose(module);
}
END_TEST

START_TEST(both_libraries_have_the_version_of_their_headers)
{
    char text[32];
    uint32_t number = caif_version_number();
    snprintf(text, sizeof text, "%u.%u.%u", number / 10000, number / 100 % 100, number % 100);
    ck_assert_str_eq(caif_version(), text);
    ck_assert_str_eq(fusesim_version(), text);
    ck_assert_uint_eq(number, CAIF_VERSION_NUMBER);
    ck_assert_uint_eq(fusesim_version_number(), number);
}
END_TEST

enum {
    NO_STATUS = 99
};

static const char *text_of(bool is_caif, int status)
{
    /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): any number is allowed. */
    return is_caif ? caif_status_text(status) : fusesim_status_text(status);
}

START_TEST(each_status_has_a_text_of_its_own)
{
    bool is_caif = _i;
    size_t texts = 0;
    for (int status = 0; status < NO_STATUS; status++) {
        const char *text = text_of(is_caif, status);
        if (strcmp(text, text_of(is_caif, NO_STATUS)) != 0) {
            texts++;
            for (int other = 0; other < status; other++) {
                ck_assert_str_ne(text, text_of(is_caif, other));
            }
        }
    }
    ck_assert_uint_eq(texts, is_caif ? 13 : 9); /* As many as each status.h declares. */
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_block_is_read_as_far_as_its_size_and_an_unknown_request_is_refused,
                   block_callers);
    tcase_add_test(tests, a_region_is_read_as_far_as_its_size_and_an_unknown_request_is_refused);
    tcase_add_loop_test(tests, an_oracle_is_asked_only_what_lies_within_its_size, 0, 2);
    tcase_add_test(tests, both_libraries_have_the_version_of_their_headers);
    tcase_add_loop_test(tests, each_status_has_a_text_of_its_own, 0, 2);
}
