/* The handle of caif/ise.h. The end-to-end tests check the estimates, the report and the pictures.
 */
#include <string.h>

#include "caif/ise.h"
#include "harness/allocation.h"
#include "harness/ir.h"
#include "harness/suite.h"

/* The loop is unrolled, and its copies can share SIMD instructions. */
static const char code[] = "define void @mix(ptr noalias %out, i64 %b, i64 %c, i64 %n) {\n"
                           "entry: br label %loop\n"
                           "loop: %i = phi i64 [0, %entry], [%next, %loop]\n"
                           "  %at = getelementptr i64, ptr %out, i64 %i\n"
                           "  %a = load i64, ptr %at\n"
                           "  %s = and i64 %a, %b  %t = xor i64 %s, %c  %u = or i64 %t, %a\n"
                           "  %v = xor i64 %u, %b  store i64 %v, ptr %at\n"
                           "  %next = add nuw i64 %i, 1\n"
                           "  %more = icmp ne i64 %next, %n\n"
                           "  br i1 %more, label %loop, label %end\n"
                           "end: ret void }";

static caif_ise *ise;
static LLVMModuleRef module;

static void set_up(void)
{
    ck_assert_int_eq(caif_ise_create(NULL, &ise), CAIF_OK);
    module = ir_parse(code);
}

static void tear_down(void)
{
    if (module) {
        ir_dispose(module);
    }
    caif_ise_destroy(ise);
}

static caif_ise_summary discover(void)
{
    caif_ise_summary summary = {.size = sizeof summary};
    ck_assert_msg(caif_ise_discover(ise, module, NULL) == CAIF_OK, "%s", caif_ise_error(ise));
    ck_assert_int_eq(caif_ise_get_summary(ise, &summary), CAIF_OK);
    return summary;
}

static caif_status set_components(const char *text)
{
    return caif_ise_set_components(ise, "table", text, strlen(text));
}

static void assert_no_results(void)
{
    caif_ise_summary summary = {.size = sizeof summary};
    caif_ise_instruction instruction = {.size = sizeof instruction};
    ck_assert_int_eq(caif_ise_get_summary(ise, &summary), CAIF_ERROR_STATE);
    ck_assert_int_eq(caif_ise_get_instruction(ise, 0, &instruction), CAIF_ERROR_ARGUMENT);
    ck_assert_str_eq(caif_ise_report(ise), "");
}

START_TEST(the_module_stays_as_it_is_and_its_rewritten_copy_is_the_callers)
{
    char *before = ir_print(module);
    LLVMModuleRef rewritten;
    ck_assert_int_eq(caif_ise_discover(ise, module, &rewritten), CAIF_OK);
    char *after = ir_print(module);
    ck_assert_str_eq(before, after);

    discover();
    ir_verify(rewritten);
    char *text = ir_print(rewritten);
    ck_assert_ptr_nonnull(strstr(text, "@caif.ise.0"));
    ck_assert_ptr_eq(LLVMGetModuleContext(rewritten), LLVMGetModuleContext(module));

    LLVMDisposeModule(rewritten);
    LLVMDisposeMessage(text);
    LLVMDisposeMessage(before);
    LLVMDisposeMessage(after);
}
END_TEST

START_TEST(the_results_outlive_the_context)
{
    caif_ise_summary summary = discover();
    ir_dispose(module);
    module = NULL;

    caif_ise_instruction first = {.size = sizeof first};
    ck_assert_int_eq(caif_ise_get_instruction(ise, 0, &first), CAIF_OK);
    ck_assert_str_eq(first.name, "caif.ise.0");
    ck_assert_ptr_nonnull(strstr(first.definition, " = xor "));
    ck_assert_ptr_nonnull(strstr(first.picture, "digraph"));
    ck_assert_ptr_nonnull(strstr(caif_ise_report(ise), "@mix"));
    ck_assert_int_eq(caif_ise_get_instruction(ise, summary.instruction_count, &first),
                     CAIF_ERROR_ARGUMENT);
}
END_TEST

START_TEST(each_table_starts_from_the_default_and_a_bad_one_changes_nothing)
{
    uint64_t usual_cycles = discover().base_cycles;
    ck_assert_int_eq(set_components("caif-components 1\nload 100\n"), CAIF_OK);
    uint64_t slow_cycles = discover().base_cycles;
    ck_assert_uint_gt(slow_cycles, usual_cycles);

    ck_assert_int_eq(set_components("caif-components 1\nstore 100\nlode 1\n"),
                     CAIF_ERROR_INVALID_COMPONENTS);
    ck_assert_ptr_nonnull(strstr(caif_ise_error(ise), "table:3:"));
    ck_assert_uint_eq(discover().base_cycles, slow_cycles);

    ck_assert_int_eq(set_components("caif-components 1\ncall 100\n"), CAIF_OK);
    ck_assert_uint_eq(discover().base_cycles, usual_cycles);
}
END_TEST

START_TEST(an_invalid_module_leaves_no_results)
{
    discover();
    LLVMAppendBasicBlockInContext(LLVMGetModuleContext(module), ir_find(module, "mix"), "endless");
    LLVMModuleRef rewritten = module;
    ck_assert_int_eq(caif_ise_discover(ise, module, &rewritten), CAIF_ERROR_INVALID_IR);
    ck_assert_ptr_null(rewritten);
    ck_assert_ptr_nonnull(strstr(caif_ise_error(ise), "terminator"));
    assert_no_results();
}
END_TEST

START_TEST(unusable_arguments_are_refused)
{
    assert_no_results();
    ck_assert_int_eq(caif_ise_create(NULL, NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_ise_discover(NULL, module, NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_ise_discover(ise, NULL, NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_ise_set_components(NULL, "table", "", 0), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_ise_set_components(ise, NULL, "", 0), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_ise_set_components(ise, "table", NULL, 0), CAIF_ERROR_ARGUMENT);
    ck_assert_str_eq(caif_ise_error(NULL), "");
    ck_assert_str_eq(caif_ise_report(NULL), "");
    caif_ise_destroy(NULL);

    discover();
    ck_assert_int_eq(caif_ise_get_summary(ise, NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_ise_get_summary(ise, &(caif_ise_summary){0}), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_ise_get_instruction(ise, 0, NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_ise_get_instruction(ise, 0, &(caif_ise_instruction){0}),
                     CAIF_ERROR_ARGUMENT);
}
END_TEST

START_TEST(any_allocation_may_fail)
{
    caif_ise *other;
    allocation_fail_at(1);
    ck_assert_int_eq(caif_ise_create(NULL, &other), CAIF_ERROR_MEMORY);
    ck_assert_ptr_null(other);

    uint64_t simd_cycles = discover().simd_cycles;
    for (size_t number = 1;; number++) {
        LLVMModuleRef rewritten;
        allocation_fail_at(number);
        caif_status status = caif_ise_discover(ise, module, &rewritten);
        if (!allocation_stop_failing()) {
            ck_assert_int_eq(status, CAIF_OK);
            ck_assert_uint_gt(number, 2);
            break;
        }
        ck_assert_msg(status == CAIF_ERROR_MEMORY, "allocation %zu gave %d", number, status);
        ck_assert_ptr_null(rewritten);
        assert_no_results();
    }
    ck_assert_uint_eq(discover().simd_cycles, simd_cycles);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_module_stays_as_it_is_and_its_rewritten_copy_is_the_callers);
    tcase_add_test(tests, the_results_outlive_the_context);
    tcase_add_test(tests, each_table_starts_from_the_default_and_a_bad_one_changes_nothing);
    tcase_add_test(tests, an_invalid_module_leaves_no_results);
    tcase_add_test(tests, unusable_arguments_are_refused);
    tcase_add_test(tests, any_allocation_may_fail);
}
