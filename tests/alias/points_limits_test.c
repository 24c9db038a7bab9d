/* The budget, the limits on sets and cells, very deep modules, and the end of memory. */
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "alias/points_rig.h"
#include "harness/allocation.h"

/*
 * Each kind of module is `first`, then `link` for each number and the next, then `last` for the
 * final number. In all of them %end may be @x, and is not @other.
 */
static const struct {
    const char *first;
    const char *link;
    const char *last;
} shapes[] = {
    /* A chain of calls. */
    {"define void @f() { call void @g0(ptr @x)  ret void }",
     "define internal void @g%1$d(ptr %%p) { store i8 0, ptr %%p "
     "call void @g%2$d(ptr %%p)  ret void }\n",
     "define internal void @g%d(ptr %%end) { ret void }"},
    /* A ring of calls. */
    {"define void @f() { call void @g0(ptr @x)  ret void }",
     "define internal void @g%1$d(ptr %%p) { call void @g%2$d(ptr %%p)  ret void }\n",
     "define internal void @g%d(ptr %%end) { call void @g0(ptr %%end)  ret void }"},
    /* Arithmetic that goes nowhere. */
    {"define void @f() { %p0 = freeze ptr @x\n",
     "%%q%1$d = getelementptr i8, ptr %%p%1$d, i64 8 "
     "%%p%2$d = getelementptr i8, ptr %%q%1$d, i64 -8\n",
     "%%end = freeze ptr %%p%d  ret void }"},
    /* A list, read link by link. */
    {"define void @f() { call void @g0(ptr @n0)  ret void }",
     "@n%1$d = internal global ptr @n%2$d  define internal void @g%1$d(ptr %%p) { "
     "%%q = load ptr, ptr %%p  call void @g%2$d(ptr %%q)  ret void }\n",
     "@n%1$d = internal global ptr @x "
     "define internal void @g%1$d(ptr %%p) { %%end = load ptr, ptr %%p  ret void }"},
    /* A choice of ever more objects, which overflows a set. */
    {"define void @f(i1 %c) { %p0 = freeze ptr @x\n",
     "%%n%1$d = alloca i64  %%p%2$d = select i1 %%c, ptr %%p%1$d, ptr %%n%1$d\n",
     "%%end = freeze ptr %%p%d  ret void }"},
    /* Ever more fields, which overflow an object's cells. */
    {"define void @f(i64 %n) { %table = alloca ptr, i64 %n  br label %b0\n",
     "b%1$d: %%p%1$d = getelementptr ptr, ptr %%table, i64 %1$d  store ptr %%table, ptr %%p%1$d "
     "br label %%b%2$d\n",
     "b%1$d: %%last = getelementptr ptr, ptr %%table, i64 %1$d  store ptr @x, ptr %%last "
     "%%any = getelementptr ptr, ptr %%table, i64 %%n  %%end = load ptr, ptr %%any  ret void }"},
};

static LLVMModuleRef build(int shape, int length)
{
    char *source;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    ck_assert_ptr_nonnull(text);

    fputs("@x = internal global i64 0  @other = internal global i64 0\n", text);
    fputs(shapes[shape].first, text);
    for (int index = 0; index < length; index++) {
        fprintf(text, shapes[shape].link, index, index + 1);
    }
    fprintf(text, shapes[shape].last, length);
    fclose(text);

    LLVMModuleRef module = ir_parse(source);
    free(source);
    return module;
}

static void *solve_on_thread(void *argument)
{
    struct rig *rig = argument;
    struct ir_module ir = ir_module_describe(rig->module);
    rig->points = points_solve(&ir, EVERY_STAGE);
    return NULL;
}

/* Solves on a stack that recursion over the module would overflow, and gives the steps taken. */
static uint64_t steps_for(int shape, int length)
{
    struct rig rig = {.module = build(shape, length)};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    ck_assert_int_eq(pthread_attr_setstacksize(&attributes, (size_t)192 << 10), 0);
    ck_assert_int_eq(pthread_create(&thread, &attributes, solve_on_thread, &rig), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);

    ck_assert_ptr_nonnull(rig.points);
    ck_assert_int_eq(points_unfinished_stage(rig.points), POINTS_STAGE_NONE);
    ck_assert_int_eq(rig_separate(rig, "end", "x"), POINTS_STAGE_NONE);
    ck_assert_int_eq(rig_separate(rig, "end", "other"), POINTS_STAGE_ANDERSEN);
    uint64_t steps = points_steps_taken(rig.points);
    rig_close(rig);
    return steps;
}

START_TEST(ten_times_the_module_takes_about_ten_times_the_steps)
{
    ck_assert_uint_le(steps_for(_i, 8000), 12 * steps_for(_i, 800));
}
END_TEST

/* Has something for every stage to find. */
static LLVMModuleRef parse_sample(void)
{
    return rig_parse("module asm \"nop\"  @table = internal constant [1 x ptr] [ptr @g] "
                     "define internal i8 @g(i1 %c) { entry: br i1 %c, label %then, label %end "
                     "then: store i8 0, ptr @y  br label %end  end: ret i8 0 }",
                     "store ptr @x, ptr @slot  store ptr @y, ptr @slot  %g = load ptr, ptr @table "
                     "%call = call i8 %g(i1 %c)  %a = load ptr, ptr @slot");
}

/* Checks that just the stages before the unfinished one answer. */
static void check_sample(struct rig rig, enum points_stage unfinished)
{
    points_call call = points_call_of(rig.points, ir_find(rig.module, "call"));
    bool has_flow = unfinished == POINTS_STAGE_NONE;
    bool has_summaries = has_flow || unfinished == POINTS_STAGE_FLOW;
    ck_assert_int_eq(rig_separate(rig, "a", "slot"), unfinished == POINTS_STAGE_ANDERSEN
                                                         ? POINTS_STAGE_NONE
                                                         : POINTS_STAGE_ANDERSEN);
    ck_assert_int_eq(points_mod_ref(rig.points, call, rig_place(rig, "x"), 8),
                     has_summaries ? CAIF_MOD_REF_NONE : CAIF_MOD_REF_BOTH);
    ck_assert_int_eq(points_call_returns(rig.points, call), has_summaries);
    ck_assert_int_eq(rig_separate(rig, "a", "x"), has_flow ? POINTS_STAGE_FLOW : POINTS_STAGE_NONE);
}

START_TEST(a_stage_that_runs_out_of_budget_proves_nothing_and_is_named)
{
    unsigned stages_met = 0;
    for (uint64_t steps = 0; !(stages_met & 1U << POINTS_STAGE_NONE); steps++) {
        struct rig rig = rig_solve(parse_sample(), (struct points_options){true, true, steps});
        check_sample(rig, points_unfinished_stage(rig.points));
        stages_met |= 1U << points_unfinished_stage(rig.points);
        rig_close(rig);
    }
    ck_assert_uint_eq(stages_met, (2U << POINTS_STAGE_FLOW) - 1);
}
END_TEST

START_TEST(a_module_whose_bodies_are_still_on_file_proves_nothing)
{
    LLVMModuleRef whole = rig_parse("", "call ptr @outside(ptr @x)");
    LLVMModuleRef lazy;
    ck_assert(!LLVMGetBitcodeModuleInContext2(LLVMContextCreate(),
                                              LLVMWriteBitcodeToMemoryBuffer(whole), &lazy));
    ir_dispose(whole);

    struct rig rig = rig_solve(lazy, EVERY_STAGE);
    ck_assert_int_eq(points_unfinished_stage(rig.points), POINTS_STAGE_ANDERSEN);
    rig_close(rig);
}
END_TEST

START_TEST(every_failed_allocation_is_reported)
{
    struct rig rig = {.module = parse_sample()};
    struct ir_module ir = ir_module_describe(rig.module);
    for (size_t number = 1; !rig.points; number++) {
        allocation_fail_at(number);
        rig.points = points_solve(&ir, EVERY_STAGE);
        ck_assert_int_eq(allocation_stop_failing(), rig.points == NULL);
        ck_assert(!rig.points || number > 1);
    }
    check_sample(rig, POINTS_STAGE_NONE);
    rig_close(rig);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, ten_times_the_module_takes_about_ten_times_the_steps, shapes);
    tcase_add_test(tests, a_stage_that_runs_out_of_budget_proves_nothing_and_is_named);
    tcase_add_test(tests, a_module_whose_bodies_are_still_on_file_proves_nothing);
    tcase_add_test(tests, every_failed_allocation_is_reported);
}
