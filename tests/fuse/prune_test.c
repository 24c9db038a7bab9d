/* Loads that look needless and are not. */
#include "outcome.h"

static const char *const kept[] = {
    "load volatile i32, ptr %p",
    "load atomic i32, ptr %p acquire, align 4",
    "%a = load i32, ptr %p  %b = load float, ptr %p  call void (...) @use(i32 %a, float %b)",
    "%a = load i32, ptr %p  %b = load i8, ptr %p  call void (...) @use(i32 %a, i8 %b)",
};

START_TEST(a_load_with_an_effect_or_of_another_type_stays)
{
    LLVMModuleRef module =
        ir_parse_format("declare void @use(...) define void @f(ptr %%p) { %s ret void }", kept[_i]);
    struct outcome outcome = optimize(module, NULL, NULL);
    ck_assert_str_eq(outcome.after, outcome.before);
    outcome_release(&outcome);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_load_with_an_effect_or_of_another_type_stays, kept);
}
