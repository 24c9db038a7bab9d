/* The need of a load, on graphs whose answer has a closed form. */
#include <stdio.h>
#include <stdlib.h>

#include "harness/allocation.h"
#include "odds/rig.h"

#define LOAD " %load = load i64, ptr %p "
#define FORK(first, second, to_first, to_second) \
    " br i1 %x, label %" #first ", label %" #second WEIGHTS(to_first, to_second)

/* Each asks from the end of block `a`. */
static const struct {
    const char *body;
    double in_call;
    double in_visit;
} graphs[] = {
    {"a:" FORK(b, z, 3, 1) "b:" LOAD "br label %z  z: ret void", 0.75, 0.75},
    {"a:" FORK(b, z, 3, 1) "b:" FORK(c, z, 1, 4) "c:" LOAD "br label %z  z: ret void", 0.15, 0.15},
    {"a:" FORK(b, z, 3, 1) "b: br label %z  z:" LOAD "ret void", 1, 1},
    {"a:" FORK(b, z, 0, 1) "b:" LOAD "br label %z  z: ret void", 0, 0},
    /* It has run already; it cannot run; the question is asked where nothing runs. */
    {"a:" LOAD "br label %z  z: ret void", 0, 0},
    {"a: ret void  b:" LOAD "ret void", 0, 0},
    {"s: br label %b  a: br label %b  b:" LOAD "ret void", 0, 0},
    {"a: switch i32 %n, label %z [i32 1, label %b  i32 2, label %b  i32 3, label %z] "
     "b:" LOAD "br label %z  z: ret void",
     0.5, 0.5},

    /* Another load counts if it has the same address, however that is written, and is plain. */
    {"a:" FORK(b, c, 1, 3) "b:" LOAD "ret void  c:" FORK(d, z, 1, 2) //
     "d: %e = getelementptr i64, ptr %p, i64 1  %g = getelementptr i8, ptr %e, i64 -8 "
     "load i64, ptr %g  ret void  z: ret void",
     0.5, 0.5},
    {"a:" FORK(b, c, 1, 3) "b:" LOAD "ret void  c: %e = getelementptr i64, ptr %p, i64 1 "
                           "load i64, ptr %e  load i64, ptr %q  load volatile i64, ptr %p ret void",
     0.25, 0.25},
    /* Twice on one path is once. */
    {"a:" FORK(b, z, 1, 3) "b: load i64, ptr %p  br label %c  c:" LOAD "br label %z  z: ret void",
     0.25, 0.25},

    /* A loop tries again: need = 1/4 + 3/4 * 9/10 * need. */
    {"s: br label %a  a:" FORK(b, c, 1, 3) "b:" LOAD "br label %c  c:" FORK(a, z, 9, 1) //
     "z: ret void",
     10.0 / 13, 0.25},
    /* But not for an address that each trip defines anew. */
    {"s: br label %a  a: %i = phi i64 [0, %s], [%j, %c]" FORK(b, c, 1, 3) //
     "b: %e = getelementptr i64, ptr %p, i64 %i  %load = load i64, ptr %e  br label %c "
     "c: %j = add i64 %i, 1" FORK(a, z, 9, 1) "z: ret void",
     0.25, 0.25},
    {"s: br label %a  a: %e = load ptr, ptr %q" FORK(b, c, 1, 3) //
     "b: %load = load i64, ptr %e  br label %c  c:" FORK(a, z, 9, 1) "z: ret void",
     0.25, 0.25},
    /* To compute it again from the same values is not to define it anew. */
    {"s: br label %a  a: %e = getelementptr i64, ptr %p, i64 %k" FORK(b, c, 1, 3) //
     "b: %load = load i64, ptr %e  br label %c  c:" FORK(a, z, 9, 1) "z: ret void",
     10.0 / 13, 0.25},
    /* A load on the way is part of the address. A call or a phi makes it unknown. */
    {"a:" FORK(b, z, 3, 1) "b: %e = load ptr, ptr %q  %load = load i64, ptr %e  ret void "
                           "z: ret void",
     0.75, 0.75},
    {"a: br label %b  b: %e = call ptr @source()  %load = load i64, ptr %e  ret void", 0, 0},
    {"a: br label %b  b: %e = phi ptr [%p, %a]  br label %c  c: %load = load i64, ptr %e  ret void",
     0, 0},

    /* Nested loops that go round 10^18 times, with two ways out that are as rare as each other. */
    {"a: br label %b  b: br label %c  c:" FORK(c, d, 1000000000, 1) //
     "d:" FORK(b, e, 1000000000, 1) "e:" FORK(g, z, 1, 1) "g:" LOAD "ret void  z: ret void",
     0.5, 0.5},
    /* need = e + (1 - e)^2 * need, with e = 1/10000. */
    {"a: br label %b  b:" FORK(c, d, 9999, 1) "c:" FORK(b, z, 9999, 1) "d:" LOAD "ret void "
                                                                       "z: ret void",
     1 / 1.9999, 1 / 1.9999},
    /* An endless loop with the load in it, and one without. */
    {"a: br label %b  b:" FORK(b, c, 9999, 1) "c:" LOAD "br label %b", 1, 1},
    {"a:" FORK(b, d, 1, 3) "b: br label %c  c:" FORK(b, c, 1, 1) "d:" LOAD "br label %a2 "
                                                                 "a2: br label %b",
     0.75, 0.75},
    /* Irreducible: b = 1/2 + c/2 and c = b/2, so b = 2/3 and c = 1/3. */
    {"a:" FORK(b, c, 1, 3) "b:" FORK(d, c, 1, 1) "c:" FORK(b, z, 1, 1) "d:" LOAD "ret void "
                                                                       "z: ret void",
     5.0 / 12, 5.0 / 12},
};

START_TEST(the_need_solves_the_equations)
{
    struct rig rig = rig_create(graphs[_i].body, "off");
    ck_assert_double_eq_tol(rig_need(&rig, "a", CAIF_HORIZON_CALL), graphs[_i].in_call, 1e-13);
    ck_assert_double_eq_tol(rig_need(&rig, "a", CAIF_HORIZON_VISIT), graphs[_i].in_visit, 1e-13);
    rig_destroy(&rig);
}

/* So many loops in a row, each with three ways, and then the load. The caller frees the text. */
static char *write_row_of_loops(unsigned count)
{
    char *text = malloc(100 * (size_t)(count + 1));
    ck_assert_ptr_nonnull(text);
    char *end = text + sprintf(text, "a: br label %%b0 ");
    for (unsigned index = 0; index < count; index++) {
        end += sprintf(end, "b%u: br i1 %%x, label %%b%u, label %%c%u  c%u: br label %%b%u\n",
                       index, index, index, index, index + 1);
    }
    (void)sprintf(end, "b%u: %%load = load i64, ptr %%p  ret void", count);
    return text;
}

START_TEST(a_query_follows_only_so_many_edges)
{
    char *text = write_row_of_loops(5600);
    struct rig rig = rig_create(text, "off");
    ck_assert_double_eq_tol(rig_need(&rig, "b200", CAIF_HORIZON_CALL), 1, 1e-12);
    ck_assert_double_eq(rig_need(&rig, "a", CAIF_HORIZON_CALL), 0);
    rig_destroy(&rig);
    free(text);
}

START_TEST(a_switch_with_more_ways_than_that_has_a_need_too)
{
    const unsigned count = 17000;
    char *text = malloc(64 * (size_t)count);
    ck_assert_ptr_nonnull(text);
    char *end = text + sprintf(text, "a: switch i32 %%n, label %%b0 [\n");
    for (unsigned index = 1; index < count; index++) {
        end += sprintf(end, "i32 %u, label %%b%u\n", index, index);
    }
    end += sprintf(end, "] b0: %%load = load i64, ptr %%p  ret void\n");
    for (unsigned index = 1; index < count; index++) {
        end += sprintf(end, "b%u: ret void\n", index);
    }

    struct rig rig = rig_create(text, "off");
    ck_assert_double_eq_tol(rig_need(&rig, "a", CAIF_HORIZON_CALL), 1.0 / count, 1e-15);
    rig_destroy(&rig);
    free(text);
}

static caif_status ask_from_entry(LLVMModuleRef module, double *need)
{
    LLVMValueRef function = ir_find(module, "f");
    caif_probability *probability;
    caif_status status = caif_probability_create(module, NULL, &probability);
    if (status == CAIF_OK) {
        status = caif_probability_analyze(probability, function);
    }
    if (status == CAIF_OK) {
        status = caif_probability_need(probability, ir_find(module, "load"),
                                       LLVMGetEntryBasicBlock(function), CAIF_HORIZON_CALL, need);
    }
    caif_probability_destroy(probability);
    return status;
}

START_TEST(any_allocation_may_fail)
{
    char *text = write_row_of_loops(300);
    LLVMModuleRef module = rig_parse(text);
    bool has_failed = true;
    for (size_t number = 1; has_failed; number++) {
        double need = -1;
        allocation_fail_at(number);
        caif_status status = ask_from_entry(module, &need);
        has_failed = allocation_stop_failing();
        ck_assert(has_failed || number > 1);
        ck_assert_int_eq(status, has_failed ? CAIF_ERROR_MEMORY : CAIF_OK);
        ck_assert_double_eq_tol(need, has_failed ? -1 : 1, 1e-12);
    }
    ir_dispose(module);
    free(text);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, the_need_solves_the_equations, graphs);
    tcase_add_test(tests, a_query_follows_only_so_many_edges);
    tcase_add_test(tests, a_switch_with_more_ways_than_that_has_a_need_too);
    tcase_add_test(tests, any_allocation_may_fail);
}
