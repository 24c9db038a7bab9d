/* Which nodes of a block must keep their order. */
#include "lifted.h"
#include "support/writer.h"

#define STORE_A "store i64 0, ptr %p, !a !{}\n"
#define LOAD_A "%a = load i64, ptr %p\n"
#define CALL_A "call void @unknown(), !a !{}\n"
#define LOAD_B "%b = load i64, ptr %q\n"
#define CALL_B "call void @unknown(), !b !{}\n"
#define ADD_A "%a = add i64 %x, 1\n"
#define ADD_B "%b = add i64 %x, 2\n"

static struct lifted lift_body(const char *body)
{
    return lifted_make(
        ir_parse_format("declare void @unknown()\n"
                        "declare void @spin() memory(none) nounwind\n"
                        "declare void @setjmp() returns_twice\n"
                        "define void @f(ptr %%p, ptr %%q, ptr noalias %%own, i64 %%x, double %%d)\n"
                        "personality ptr @unknown {\n%s\nret void, !end !{}\n}\n"
                        "!0 = !{!\"root\"}\n !1 = !{!\"long\", !0}\n !2 = !{!\"double\", !0}\n"
                        "!3 = !{!1, !1, i64 0}\n !4 = !{!2, !2, i64 0}\n",
                        body),
        1);
}

static const struct {
    const char *body;
    bool is_ordered;
} cases[] = {
    {LOAD_A LOAD_B, false},
    {STORE_A LOAD_B, true},
    {LOAD_A "store i64 0, ptr %q, !b !{}", true},
    {STORE_A "store i64 0, ptr %q, !b !{}", true},
    {STORE_A "%b = load i64, ptr %own", false},
    {STORE_A "%r = getelementptr i8, ptr %p, i64 8\n %b = load i64, ptr %r", false},
    {STORE_A "%r = getelementptr i8, ptr %p, i64 7\n %b = load i64, ptr %r", true},
    {"store i64 0, ptr %p, !tbaa !3, !a !{}\n %b = load double, ptr %q, !tbaa !4", false},
    {"%a = load i64, ptr %p, !tbaa !3\n store double %d, ptr %q, !tbaa !4, !b !{}", true},
    {"%a = load volatile i64, ptr %p\n %b = load volatile i64, ptr %own", true},
    {"%a = load atomic i64, ptr %p acquire, align 8\n" LOAD_B, true},
    {LOAD_A "fence seq_cst\n" LOAD_B, true},
    {CALL_A LOAD_B, true},
    {LOAD_A CALL_B, true},
    {CALL_A CALL_B, true},
    {"call void @spin(), !a !{}\n" LOAD_B, true},
    {"call void @spin(), !a !{}\n %b = udiv i64 1, %x", true},
    {CALL_A ADD_B, false},
    {ADD_A CALL_B, false},
    {CALL_A "%b = fadd double %d, %d", true},
    {"%a = fptosi double %d to i64\n" CALL_B, true},
    {"%a = fadd double %d, %d\n call void @llvm.assume(i1 true), !b !{}", false},
    {"%a = call ptr @llvm.stacksave.p0()\n %b = alloca i8, i64 %x", true},
    {"%s = alloca i64\n" LOAD_A "call void @llvm.lifetime.end.p0(i64 8, ptr %s)\n" LOAD_B, true},
    {ADD_A "call void @setjmp()\n" ADD_B, true},
    {ADD_A "musttail call void @f(ptr %p, ptr %q, ptr %p, i64 %x, double %d), !b !{}", true},
    {"invoke void @unknown() to label %fine unwind label %pad\n fine: ret void\n"
     "pad: %a = landingpad {ptr, i32} cleanup\n" ADD_B,
     true},
};

START_TEST(two_nodes_are_ordered_just_if_swapping_them_may_matter)
{
    struct lifted lifted = lift_body(cases[_i].body);
    const struct flow_block *block = lifted_block(&lifted, "a");
    const struct flow_node *first = lifted_node(&lifted, "a");
    const struct flow_node *second = lifted_node(&lifted, "b");
    ck_assert_int_eq(lifted_reaches(block, first, second), cases[_i].is_ordered);
    ck_assert(lifted_reaches(block, first, lifted_node(&lifted, "end")));
    ck_assert(lifted_reaches(block, second, lifted_node(&lifted, "end")));
    lifted_release(&lifted);
}
END_TEST

START_TEST(a_long_block_keeps_distant_conflicts_with_few_edges)
{
    enum {
        STORE_COUNT = 2500
    };
    static char body[STORE_COUNT * 100];
    struct writer writer = {body, sizeof body, 0};
    put(&writer, "%s", STORE_A);
    for (int index = 0; index < STORE_COUNT; index++) {
        put(&writer, "%%r%d = getelementptr i64, ptr %%own, i64 %d\n store i64 0, ptr %%r%d\n",
            index, index % 300, index);
    }
    put(&writer, "%s", LOAD_B);

    struct lifted lifted = lift_body(body);
    const struct flow_block *block = lifted_block(&lifted, "a");
    ck_assert(lifted_reaches(block, lifted_node(&lifted, "a"), lifted_node(&lifted, "b")));

    size_t edge_count = 0;
    for (uint32_t position = 0; position < block->node_count; position++) {
        edge_count += block->nodes[position].follows.count;
    }
    ck_assert_uint_lt(edge_count, (size_t)3 * STORE_COUNT);
    lifted_release(&lifted);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, two_nodes_are_ordered_just_if_swapping_them_may_matter, cases);
    tcase_add_test(tests, a_long_block_keeps_distant_conflicts_with_few_edges);
}
