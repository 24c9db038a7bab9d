/* A narrow counter under a wide bound is widened only where it cannot wrap in a defined program. */
#include "fuse/outcome.h"

#define MUST_END ", !llvm.loop !0"
#define GUARD(test) "%wide = zext i8 %first to i64 %enters = icmp " test " "
#define ENTER_IF "br i1 %enters, label %before, label %end "
#define ENTER "br label %before "

static const struct {
    const char *entry, *start, *body, *test, *hint;
    bool is_widened;
} cases[] = {
    {ENTER, "0", "", "ult", MUST_END, true},
    {ENTER, "127", "", "sle", MUST_END, true},
    {GUARD("ult i64 %wide, %n") ENTER_IF, "%first", "", "ult", MUST_END, true},
    {GUARD("slt i64 %wide, %n") ENTER_IF, "%first", "", "ule", MUST_END, true},

    /* The loop may be meant to go on for ever. */
    {ENTER, "0", "", "ult", "", false},
    {ENTER, "0", "store volatile i8 0, ptr %p", "ult", MUST_END, false},
    {ENTER, "0", "call void @unknown()", "ult", MUST_END, false},

    /* From 255 the first step wraps, and the loop then ends in order. */
    {ENTER, "255", "", "ult", MUST_END, false},
    {ENTER, "%first", "", "ult", MUST_END, false},
    {GUARD("ule i64 %wide, %n") ENTER_IF, "%first", "", "ult", MUST_END, false},
    {GUARD("ult i64 %wide, %other") ENTER_IF, "%first", "", "ult", MUST_END, false},
    {GUARD("uge i64 %wide, %n") ENTER_IF, "%first", "", "ult", MUST_END, false},
    {GUARD("ult i64 %wide, %n") ENTER_IF, "%second", "", "ult", MUST_END, false},
};

START_TEST(a_counter_is_widened_only_if_wrapping_would_never_end)
{
    LLVMModuleRef module = ir_parse_format(
        "define void @f(ptr %%p, i8 %%first, i8 %%second, i64 %%n, i64 %%other) { entry: %s"
        "before: br label %%loop "
        "loop: %%i = phi i8 [%s, %%before], [%%next, %%loop] store i8 %%i, ptr %%p %s "
        "  %%next = add i8 %%i, 1 %%tested = zext i8 %%next to i64 "
        "  %%more = icmp %s i64 %%tested, %%n br i1 %%more, label %%loop, label %%end %s "
        "end: ret void } "
        "declare void @unknown() !0 = distinct !{!0, !{!\"llvm.loop.mustprogress\"}}",
        cases[_i].entry, cases[_i].start, cases[_i].body, cases[_i].test, cases[_i].hint);

    struct outcome outcome = optimize(module, "unroll", "off");
    ck_assert_uint_eq(count_in(outcome.remarks, " Widened\n"), cases[_i].is_widened);
    ck_assert_uint_eq(count_in(outcome.after, "zext i8 %next"), !cases[_i].is_widened);
    outcome_release(&outcome);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_counter_is_widened_only_if_wrapping_would_never_end, cases);
}
