/* The planner makes only the pairs that the chosen rules fuse. */
#include "outcome.h"

/* A function in which `body` has the addresses %h and %t. */
#define FUNCTION(parameters, head, tail, body)      \
    "define void @f(ptr %p" parameters ") #0 { "    \
    "%h = getelementptr i8, ptr %p, i64 " #head " " \
    "%t = getelementptr i8, ptr %p, i64 " #tail " " body " ret void }"

#define LOADS(head_type, head, tail_type, tail)                                    \
    FUNCTION("", head, tail,                                                       \
             "%a = load " #head_type ", ptr %h  %b = load " #tail_type ", ptr %t " \
             "call void @use(" #head_type " %a, " #tail_type " %b)")

#define STORES(type, head, tail) \
    FUNCTION(", " #type " %v", head, tail, "store " #type " %v, ptr %h  store " #type " %v, ptr %t")

#define LOOP(body)                                                                                 \
    "define void @f(ptr %p, i64 %n) #0 { entry: br label %loop "                                   \
    "loop: %i = phi i64 [0, %entry], [%next, %loop] %at = getelementptr i64, ptr %p, i64 %i " body \
    " %next = add i64 %i, 1 %done = icmp eq i64 %next, %n br i1 %done, label %exit, label %loop "  \
    "exit: ret void }"

static const char sums[] = LOOP("%v = load i64, ptr %at call void @use(i64 %v) memory(none)");
static const char fills[] = LOOP("store i64 %i, ptr %at");

static struct outcome optimize_for(const char *rules, const char *function)
{
    LLVMModuleRef module =
        ir_parse_format("%s declare void @use(...) attributes #0 = { " WITH_FD " }", function);
    return optimize_as_paper(module, "rules", rules);
}

static const struct {
    const char *rules;
    const char *function;
    unsigned pairs;
} cases[] = {
    {"spacemit-x60", LOADS(i64, 0, i64, 24), 1},     {"spacemit-x60", LOADS(i64, 24, i64, 0), 0},
    {"arcv-rhx100", LOADS(i32, 4, i32, 0), 1},       {"arcv-rhx100", LOADS(i32, 0, i16, 4), 0},
    {"arcv-rhx100", LOADS(float, 0, float, 4), 0},   {"arcv-rhx100", STORES(i32, 0, 4), 1},
    {"arcv-rhx100", STORES(i64, 0, 8), 0},           {"gcc-aligned-store", STORES(i64, 16, 24), 1},
    {"gcc-aligned-store", STORES(i64, -8, -16), 1},  {"gcc-aligned-store", STORES(i64, 8, 16), 0},
    {"gcc-aligned-store", LOADS(i64, 0, i64, 8), 0},
};

START_TEST(order_size_and_alignment_are_obeyed)
{
    struct outcome outcome = optimize_for(cases[_i].rules, cases[_i].function);
    ck_assert_uint_eq(outcome.counts.pairs_packed + outcome.counts.pairs_clustered,
                      cases[_i].pairs);
    outcome_release(&outcome);
}

START_TEST(a_pack_does_not_borrow_a_base_that_would_misalign_it)
{
    struct outcome outcome = optimize_for(
        "gcc-aligned-store",
        "define void @f(ptr %p, i64 %i, i64 %v) #0 { "
        "%a = getelementptr i64, ptr %p, i64 %i  %a8 = getelementptr i8, ptr %a, i64 8 "
        "%j = add i64 %i, 21  %b = getelementptr i64, ptr %p, i64 %j "
        "%b8 = getelementptr i8, ptr %b, i64 8 "
        "store i64 %v, ptr %a  store i64 %v, ptr %a8  store i64 %v, ptr %b  store i64 %v, ptr %b8 "
        "ret void }");
    ck_assert_uint_eq(outcome.counts.pairs_packed, 2);
    assert_contains(outcome.after, "%b, i64 %v, i64 %v, i64 0, i64 8)");
    outcome_release(&outcome);
}

START_TEST(a_set_without_memory_pairs_changes_nothing)
{
    struct outcome outcome = optimize_for("veyron-v1", fills);
    ck_assert_str_eq(outcome.after, outcome.before);
    assert_contains(outcome.remarks, "no-memory-rule");
    outcome_release(&outcome);
}

static const struct {
    const char *rules;
    const char *function;
    unsigned unrolled;
} loops[] = {
    {"cons-sbr", sums, 1},
    {"gcc-aligned-store", sums, 0},
    {"gcc-aligned-store", fills, 1},
};

START_TEST(a_loop_is_unrolled_only_for_a_kind_of_access_that_pairs)
{
    struct outcome outcome = optimize_for(loops[_i].rules, loops[_i].function);
    ck_assert_uint_eq(outcome.counts.loops_unrolled, loops[_i].unrolled);
    outcome_release(&outcome);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, order_size_and_alignment_are_obeyed, cases);
    tcase_add_test(tests, a_pack_does_not_borrow_a_base_that_would_misalign_it);
    tcase_add_test(tests, a_set_without_memory_pairs_changes_nothing);
    add_table_test(tests, a_loop_is_unrolled_only_for_a_kind_of_access_that_pairs, loops);
}
