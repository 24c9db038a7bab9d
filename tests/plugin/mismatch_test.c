/* In a program with another LLVM, each way into libcaif refuses before it touches a module. */
#include <caif/caif.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>

#include "harness/suite.h"

/* Another LLVM's module has another layout. Any use of this one faults. */
#define FOREIGN_MODULE ((LLVMModuleRef)16)

#define ASSERT_REFUSED(call) ck_assert_int_eq(call, CAIF_ERROR_VERSION)

START_TEST(no_handle_that_uses_llvm_is_created)
{
    ASSERT_REFUSED(caif_optimizer_create(NULL, &(caif_optimizer *){NULL}));
    ASSERT_REFUSED(caif_profile_create(&(caif_profile *){NULL}));
    ASSERT_REFUSED(caif_ise_create(NULL, &(caif_ise *){NULL}));
    ASSERT_REFUSED(caif_alias_create(FOREIGN_MODULE, NULL, &(caif_alias *){NULL}));
    ASSERT_REFUSED(caif_pairs_create(FOREIGN_MODULE, NULL, &(caif_pairs *){NULL}));
    ASSERT_REFUSED(caif_hoist_create(FOREIGN_MODULE, NULL, &(caif_hoist *){NULL}));
    ASSERT_REFUSED(caif_plan_create(FOREIGN_MODULE, NULL, &(caif_plan *){NULL}));
    ASSERT_REFUSED(caif_probability_create(FOREIGN_MODULE, NULL, &(caif_probability *){NULL}));
}
END_TEST

START_TEST(the_other_handles_work_but_take_no_module)
{
    caif_assembly *assembly;
    caif_exact *exact;
    ck_assert_int_eq(caif_assembly_create(NULL, &assembly), CAIF_OK);
    ck_assert_int_eq(caif_exact_create(assembly, &exact), CAIF_OK);

    ASSERT_REFUSED(caif_assembly_vouch_module(assembly, FOREIGN_MODULE, 0));
    ASSERT_REFUSED(caif_exact_choose_hot(exact, FOREIGN_MODULE));
    ASSERT_REFUSED(caif_exact_mark_counts(FOREIGN_MODULE));
    ASSERT_REFUSED(caif_names_keep(FOREIGN_MODULE));

    caif_exact_destroy(exact);
    caif_assembly_destroy(assembly);
}
END_TEST

START_TEST(the_text_names_both_versions)
{
    char expected[100];
    snprintf(expected, sizeof expected,
             "libcaif was built for LLVM %d, but this program has LLVM 18", LLVM_VERSION_MAJOR);
    ck_assert_str_eq(caif_status_text(CAIF_ERROR_VERSION), expected);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, no_handle_that_uses_llvm_is_created);
    tcase_add_test(tests, the_other_handles_work_but_take_no_module);
    tcase_add_test(tests, the_text_names_both_versions);
}
