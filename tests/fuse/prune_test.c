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

static const char *const circular[] = {
    "store i64 %x, ptr %p  %x = load i64, ptr %p",
    "store i64 %y, ptr %p  %x = load i64, ptr %p  store i64 %x, ptr %a  %y = load i64, ptr %a",
};

/* Only a function whose loop was copied has its stores forwarded. */
START_TEST(an_unreachable_load_of_its_own_value_does_not_hang_the_optimizer)
{
    LLVMModuleRef module = ir_parse_format(
        "define void @f(ptr noalias %%a, ptr %%p, i64 %%n) { entry: br label %%loop "
        "loop: %%i = phi i64 [0, %%entry], [%%next, %%loop] "
        "  %%at = getelementptr inbounds i64, ptr %%a, i64 %%i  store i64 %%i, ptr %%at "
        "  %%next = add nuw nsw i64 %%i, 1  %%more = icmp ne i64 %%next, %%n "
        "  br i1 %%more, label %%loop, label %%end "
        "end: ret void dead: %s ret void }",
        circular[_i]);
    struct outcome outcome = optimize(module, "level", "paper");
    ck_assert_uint_eq(outcome.counts.loops_unrolled, 1);
    outcome_release(&outcome);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, an_unreachable_load_of_its_own_value_does_not_hang_the_optimizer,
                   circular);
    add_table_test(tests, a_load_with_an_effect_or_of_another_type_stays, kept);
}
