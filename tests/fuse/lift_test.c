/* What leaves a loop and what must stay, and versioning when memory runs out. */
#include "fuse/outcome.h"
#include "harness/allocation.h"

/* `%cell` is fixed and `%element` walks. They are apart unless a case uses `%other`. */
static LLVMModuleRef parse_loop(const char *before, const char *body)
{
    return ir_parse_format(
        "define i32 @f(ptr noalias %%cell, ptr noalias %%array, ptr %%other, ptr %%more, i64 %%n, "
        "              i1 %%c) {"
        "entry: %s br label %%loop "
        "loop: %%i = phi i64 [0, %%entry], [%%next, %%latch] "
        "  %%element = getelementptr i32, ptr %%array, i64 %%i "
        "  %%foreign = getelementptr i32, ptr %%other, i64 %%i %s br label %%latch "
        "latch: %%next = add i64 %%i, 1 %%go = icmp ne i64 %%next, %%n "
        "  br i1 %%go, label %%loop, label %%end "
        "end: ret i32 0 } "
        "declare void @may_exit() memory(none) "
        "declare void @llvm.experimental.noalias.scope.decl(metadata) "
        "!0 = distinct !{!0} !1 = distinct !{!1, !0} !2 = !{!1} "
        "!3 = !{!\"types\"} !4 = !{!\"int\", !3, i64 0} !5 = !{!4, !4, i64 0}",
        before, body);
}

#define DECLARE_SCOPE "call void @llvm.experimental.noalias.scope.decl(metadata !2) "
#define SCOPED_COPY \
    "%v = load i32, ptr %more, !noalias !2 store i32 %v, ptr %foreign, !alias.scope !2 "
#define ACCUMULATE "%e = load i32, ptr %element %v = load i32, ptr %cell %w = add i32 %v, %e "

static const struct {
    const char *before, *body;
    size_t lifted;
} cases[] = {
    {"", "%v = load i32, ptr %cell store i32 %v, ptr %element", 1},
    {"", "%v = load i32, ptr %more store i32 %v, ptr %foreign", 0},
    {"", "%v = load volatile i32, ptr %cell store i32 %v, ptr %element", 0},
    {"", "call void @may_exit() %v = load i32, ptr %cell store i32 %v, ptr %element", 0},
    {"",
     "br i1 %c, label %then, label %latch then: %v = load i32, ptr %cell "
     "store i32 %v, ptr %element",
     0},
    {"", "%p = load ptr, ptr %cell %v = load i32, ptr %p store i32 %v, ptr %element", 2},
    {DECLARE_SCOPE, SCOPED_COPY, 1},
    {"", DECLARE_SCOPE SCOPED_COPY, 0},
    {"", ACCUMULATE "store i32 %w, ptr %cell", 1},
    {"", ACCUMULATE "store i32 %w, ptr %cell %x = load i32, ptr %cell store i32 %x, ptr %cell", 1},
    {"", ACCUMULATE "br i1 %c, label %then, label %latch then: store i32 %w, ptr %cell", 0},
    {"", ACCUMULATE "store i32 %w, ptr %cell %b = load i8, ptr %cell store i8 %b, ptr %element", 0},
    {"", ACCUMULATE "store i32 %w, ptr %cell fence seq_cst", 0},
};

START_TEST(only_what_always_runs_and_meets_nothing_is_lifted)
{
    struct outcome outcome =
        optimize(parse_loop(cases[_i].before, cases[_i].body), "version", "off");
    ck_assert_uint_eq(count_in(outcome.remarks, " Lifted\n"), cases[_i].lifted);
    outcome_release(&outcome);
}

START_TEST(an_accumulator_is_loaded_before_its_loop_and_stored_after_it)
{
    struct outcome outcome =
        optimize(parse_loop("", ACCUMULATE "store i32 %w, ptr %cell"), "unroll", "off");
    const char *loop = strstr(outcome.after, "\nloop:");
    ck_assert_ptr_nonnull(loop);
    const char *last_branch = strstr(loop, "br i1 %go");
    ck_assert_ptr_nonnull(last_branch);

    assert_contains(outcome.after, "load i32, ptr %cell");
    assert_lacks(loop, "load i32, ptr %cell");
    assert_contains(last_branch, "store i32 %w, ptr %cell");
    assert_contains(loop, "phi i32 [ %v, %entry ], [ %w, %latch ]");
    ck_assert_uint_eq(count_in(outcome.after, ", ptr %cell"), 2);
    outcome_release(&outcome);
}

START_TEST(a_sunk_store_loses_its_type)
{
    struct outcome outcome =
        optimize(parse_loop("", ACCUMULATE "store i32 %w, ptr %cell, !tbaa !5"), "unroll", "off");
    assert_contains(outcome.remarks, " Lifted\n");
    assert_lacks(outcome.after, "!tbaa");
    outcome_release(&outcome);
}

START_TEST(the_first_phi_of_a_loop_goes_before_its_debug_records)
{
    LLVMModuleRef module = ir_parse_format(
        "define void @f(ptr %%cell, i32 %%n) !dbg !3 { entry: br label %%loop "
        "loop: #dbg_value(i32 %%n, !4, !DIExpression(), !DILocation(line: 1, scope: !3)) "
        "  %%v = load i32, ptr %%cell %%w = mul i32 %%v, 3 store i32 %%w, ptr %%cell "
        "  %%go = icmp ne i32 %%w, %%n br i1 %%go, label %%loop, label %%end "
        "end: ret void } "
        "!llvm.dbg.cu = !{!0} !llvm.module.flags = !{!2} "
        "!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug) "
        "!1 = !DIFile(filename: \"f.c\", directory: \"\") "
        "!2 = !{i32 2, !\"Debug Info Version\", i32 3} "
        "!3 = distinct !DISubprogram(name: \"f\", unit: !0, type: !DISubroutineType(types: !{}), "
        "                            spFlags: DISPFlagDefinition) "
        "!4 = !DILocalVariable(name: \"n\", scope: !3)");
    struct outcome outcome = optimize(module, NULL, NULL);
    const char *phi = strstr(outcome.after, "%kept = phi");
    ck_assert_ptr_nonnull(phi);
    assert_contains(phi, "#dbg_value");
    outcome_release(&outcome);
}

START_TEST(a_failed_allocation_is_reported_and_leaves_valid_code)
{
    caif_options *options = options_with("cost_model", "off");
    bool has_failed = true;
    for (size_t number = 1; has_failed; number++) {
        LLVMModuleRef module =
            parse_loop("", "%v = load i32, ptr %more %e = load i32, ptr %foreign "
                           "%w = add i32 %v, %e store i32 %w, ptr %more");
        caif_optimizer *optimizer;
        ck_assert_int_eq(caif_optimizer_create(options, &optimizer), CAIF_OK);
        allocation_fail_at(number);
        caif_status status = caif_optimizer_run(optimizer, module);
        has_failed = allocation_stop_failing();
        ck_assert(has_failed || number > 1);

        ir_verify(module);
        if (has_failed) {
            ck_assert_int_eq(status, CAIF_ERROR_MEMORY);
        } else {
            assert_contains(caif_optimizer_remarks(optimizer), " Versioned\n");
            assert_contains(caif_optimizer_remarks(optimizer), " Lifted\n");
        }
        caif_optimizer_destroy(optimizer);
        ir_dispose(module);
    }
    caif_options_destroy(options);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, only_what_always_runs_and_meets_nothing_is_lifted, cases);
    tcase_add_test(tests, an_accumulator_is_loaded_before_its_loop_and_stored_after_it);
    tcase_add_test(tests, a_sunk_store_loses_its_type);
    tcase_add_test(tests, the_first_phi_of_a_loop_goes_before_its_debug_records);
    tcase_add_test(tests, a_failed_allocation_is_reported_and_leaves_valid_code);
}
