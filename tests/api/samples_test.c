/* Files of released formats keep their meaning. docs/compatibility.md lists the other samples. */
#include <string.h>

#include "caif/caif.h"
#include "harness/files.h"
#include "harness/ir.h"
#include "harness/suite.h"

static char text[4096];

START_TEST(a_profile_of_version_1_gives_the_sums_of_its_runs)
{
    LLVMModuleRef module = ir_parse("target triple = \"riscv64-unknown-linux-gnu\"\n"
                                    "define void @\"Spin\\22\"(i1 %x) {\n"
                                    "a: br label %b\n"
                                    "b: br i1 %x, label %b, label %c\n"
                                    "c: ret void }");
    caif_profile *profile;
    size_t text_bytes = read_whole_file("fixtures/version1.caifprof", text, sizeof text);
    ck_assert_int_eq(caif_profile_create(&profile), CAIF_OK);
    ck_assert_int_eq(caif_profile_add(profile, "sample", text, text_bytes), CAIF_OK);
    ck_assert_int_eq(caif_profile_apply(profile, module), CAIF_OK);

    char *printed = ir_print(module);
    ck_assert_msg(strstr(printed, "\"branch_weights\", i32 100, i32 3}"), "%s", printed);
    LLVMDisposeMessage(printed);
    caif_profile_destroy(profile);
    ir_dispose(module);
}
END_TEST

START_TEST(a_component_table_of_version_1_prices_the_code)
{
    LLVMModuleRef module = ir_parse("define i64 @f(ptr %p) { %v = load i64, ptr %p  ret i64 %v }");
    caif_ise *ise;
    caif_ise_summary summary = {.size = sizeof summary};
    size_t text_bytes = read_whole_file("fixtures/version1.components", text, sizeof text);
    ck_assert_int_eq(caif_ise_create(NULL, &ise), CAIF_OK);
    ck_assert_int_eq(caif_ise_set_components(ise, "sample", text, text_bytes), CAIF_OK);
    ck_assert_int_eq(caif_ise_discover(ise, module, NULL), CAIF_OK);
    ck_assert_int_eq(caif_ise_get_summary(ise, &summary), CAIF_OK);

    /* The sample's load and branch. */
    ck_assert_uint_eq(summary.base_cycles, 7 + 1);
    caif_ise_destroy(ise);
    ir_dispose(module);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_profile_of_version_1_gives_the_sums_of_its_runs);
    tcase_add_test(tests, a_component_table_of_version_1_prices_the_code);
}
