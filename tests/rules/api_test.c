/* The public handle, and how a set gets into options. */
#include <caif/rules.h>
#include <string.h>

#include "harness/allocation.h"
#include "harness/suite.h"

/* As llvm-mc encodes them. */
enum {
    LUI_A0 = 0x12345537,
    ADDI_A0_A0 = 0x67850513,
    C_ADDIW_A0 = 0x2505,
    ADDI_A1_A0 = 0x67850593,
};

static caif_rules *rules_named(const char *source)
{
    caif_rules *rules;
    ck_assert_int_eq(caif_rules_create(&rules), CAIF_OK);
    ck_assert_str_eq(caif_rules_name(rules), "cons-sbr64");
    ck_assert_int_eq(caif_rules_load(rules, source), CAIF_OK);
    return rules;
}

START_TEST(a_rule_can_be_asked_about_and_switched)
{
    caif_rules *rules = rules_named("sifive-p670");
    ck_assert(caif_rules_has(rules, "LUI_ADDI") && !caif_rules_has(rules, "zext-h"));
    ck_assert_uint_eq(caif_rules_match(rules, LUI_A0, ADDI_A0_A0), 0);
    ck_assert_uint_eq(caif_rules_match(rules, LUI_A0, C_ADDIW_A0), 0);
    ck_assert_uint_eq(caif_rules_match(rules, LUI_A0, ADDI_A1_A0), CAIF_NO_RULE);
    ck_assert_uint_eq(caif_rules_match(rules, LUI_A0, 0), CAIF_NO_RULE);

    ck_assert_int_eq(caif_rules_enable(rules, "lui-addi", false), CAIF_OK);
    ck_assert(!caif_rules_has(rules, "lui-addi"));
    ck_assert_uint_eq(caif_rules_match(rules, LUI_A0, ADDI_A0_A0), CAIF_NO_RULE);

    const char *text;
    ck_assert_int_eq(caif_rules_export(rules, &text, NULL), CAIF_OK);
    ck_assert(strstr(text, "AUIPC") && !strstr(text, "LUI"));
    ck_assert_int_eq(caif_rules_enable(rules, "lui-add", true), CAIF_ERROR_OPTION);
    ck_assert_str_eq(caif_rules_error(rules), "unknown rule 'lui-add'; did you mean 'lui-addi'?");
    caif_rules_destroy(rules);
}

START_TEST(a_rule_is_described_as_it_was_written)
{
    static const char text[] = "version 1\ninclude cons-sbr\n"
                               "rule mac: mul + add, chain, unit multiply, latency 4, llvm a-b";
    caif_rules *rules = rules_named("cons-sbr");
    ck_assert_int_eq(caif_rules_parse(rules, "test", text, strlen(text)), CAIF_OK);
    ck_assert_uint_eq(caif_rules_count(rules), 3);

    caif_rule_info info = {.size = sizeof info};
    ck_assert_int_eq(caif_rules_describe(rules, 0, &info), CAIF_OK);
    ck_assert(info.is_memory_pair && info.is_enabled && !info.unit && !info.llvm_feature);
    ck_assert_int_eq(caif_rules_describe(rules, 2, &info), CAIF_OK);
    ck_assert_str_eq(info.name, "mac");
    ck_assert_str_eq(info.unit, "multiply");
    ck_assert_str_eq(info.llvm_feature, "a-b");
    ck_assert(info.latency_cycles == 4 && info.read_ports == 3 && info.write_ports == 1);
    ck_assert_int_eq(caif_rules_describe(rules, 3, &info), CAIF_ERROR_ARGUMENT);
    caif_rules_destroy(rules);
}

START_TEST(options_keep_a_copy_of_a_set_with_its_switches)
{
    caif_options *options;
    caif_rules *rules = rules_named("veyron-v1");
    ck_assert_int_eq(caif_options_create(&options), CAIF_OK);
    ck_assert_int_eq(caif_rules_enable(rules, "zext-h", false), CAIF_OK);
    ck_assert_int_eq(caif_options_set_rules(options, rules), CAIF_OK);
    caif_rules_destroy(rules);

    rules = rules_named("cons-sbr");
    ck_assert_int_eq(caif_options_set(options, "rules", "veyron"), CAIF_ERROR_OPTION);
    ck_assert_str_eq(caif_options_error(options),
                     "unknown rule set or file 'veyron'; did you mean 'veyron-v1'?");
    ck_assert_int_eq(caif_options_get_rules(options, rules), CAIF_OK);
    ck_assert(caif_rules_has(rules, "zext-w") && !caif_rules_has(rules, "zext-h"));

    uint64_t position;
    ck_assert_int_eq(caif_options_set(options, "Rules", "inputs/version1.rules"), CAIF_OK);
    ck_assert_int_eq(caif_options_get(options, "rules", &position), CAIF_OK);
    ck_assert(!caif_rules_shipped(position) && caif_rules_shipped(position - 1));
    ck_assert_int_eq(caif_options_get_rules(options, rules), CAIF_OK);
    ck_assert_str_eq(caif_rules_description(rules), "One of each");
    caif_rules_destroy(rules);
    caif_options_destroy(options);
}

START_TEST(missing_arguments_are_errors)
{
    const char *text;
    caif_rule_info unsized = {0};
    caif_rules *rules = rules_named("cons-sbr");
    ck_assert_int_eq(caif_rules_create(NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_rules_load(rules, NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_rules_parse(rules, "test", NULL, 0), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_rules_enable(NULL, "load-pair", true), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_rules_describe(rules, 0, &unsized), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_rules_show(NULL, &text), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_rules_export(rules, NULL, NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_options_set_rules(NULL, rules), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_options_get_rules(NULL, rules), CAIF_ERROR_ARGUMENT);
    ck_assert(!caif_rules_has(rules, NULL) && caif_rules_count(NULL) == 0);
    caif_rules_destroy(rules);
    caif_rules_destroy(NULL);
}

static caif_status use_everything(void)
{
    const char *text;
    caif_rules *rules;
    caif_status status = caif_rules_create(&rules);
    status = status ? status : caif_rules_load(rules, "inputs/version1.rules");
    status = status ? status : caif_rules_show(rules, &text);
    status = status ? status : caif_rules_export(rules, &text, &text);
    caif_rules_destroy(rules);
    return status;
}

START_TEST(each_failed_allocation_is_reported)
{
    size_t number = 1;
    for (bool has_failed = true; has_failed; number++) {
        allocation_fail_at(number);
        caif_status status = use_everything();
        has_failed = allocation_stop_failing();
        ck_assert_int_eq(status, has_failed ? CAIF_ERROR_MEMORY : CAIF_OK);
    }
    ck_assert_uint_gt(number, 4);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_rule_can_be_asked_about_and_switched);
    tcase_add_test(tests, a_rule_is_described_as_it_was_written);
    tcase_add_test(tests, options_keep_a_copy_of_a_set_with_its_switches);
    tcase_add_test(tests, missing_arguments_are_errors);
    tcase_add_test(tests, each_failed_allocation_is_reported);
}
