/* Each rule of sinking: a move that would be wrong and is refused, then its twin, which is made. */
#include "moves.h"

/* The tail's memory is private to it, so only what sinks can conflict, unless a case names %s. */
#define LOADS(tags, catalyst) \
    "%head = load i32, ptr %p" tags " " catalyst " %tail = load i32, ptr %s"
#define STORES(tags, catalyst) \
    "store i32 0, ptr %p, !head !{}" tags " " catalyst " store i32 1, ptr %s, !tail !{}"

static const struct move_case cases[] = {
    {"not-a-pair", "%tail = load i32, ptr %p" BLOCKS "%head = load i32, ptr %q"},
    {"volatile", "%head = load volatile i32, ptr %p" BLOCKS "%tail = load i32, ptr %q"},

    /* The head against the catalyst. What the tail would have crossed does not matter. */
    {"sink-conflict", LOADS("", "store i32 0, ptr %q" BLOCKS)},
    {"none", LOADS("", "store i32 0, ptr %s")},
    {"none", LOADS("", "load i32, ptr %p")},
    {"sink-conflict", LOADS("", "call void @touches(ptr %q)" BLOCKS)},
    {"sink-conflict", STORES("", "load i32, ptr %q" BLOCKS)},
    {"sink-conflict", STORES("", "store i32 2, ptr %q" BLOCKS)},
    {"sink-conflict", STORES("", "call i32 (...) @reads()" BLOCKS)},
    {"none", STORES("", "load i32, ptr %s")},
    {"sink-conflict", "store i32 0, ptr %p, !head !{} store i32 1, ptr %q, !tail !{}" BLOCKS},

    /* What depends on the head goes with it, past the tail. */
    {"depends-on-head", "%head = load i32, ptr %p" BLOCKS
                        "%y = getelementptr i8, ptr %p, i32 %head %tail = load i32, ptr %y"},
    {"none", LOADS("", "%x = sdiv i32 %k, %head store i32 %x, ptr %q store i32 0, ptr %r")},
    {"dependent-conflict", LOADS("", "store i32 %head, ptr %s") BLOCKS},
    {"dependent-conflict", LOADS("", "store i32 %head, ptr %r load i32, ptr %r" BLOCKS)},
    {"none", LOADS("", "load i32, ptr %r store i32 %head, ptr %r")},
    {"dependent-conflict", LOADS("", "%y = getelementptr i8, ptr %r, i32 %head load i8, ptr %y "
                                     "store i8 0, ptr %r" BLOCKS)},
    {"immovable", LOADS("", "call i32 (...) @reads(i32 %head)" BLOCKS)},
    {"none", LOADS("", "call i32 (...) @pure(i32 %head)")},
    {"volatile", LOADS("", "store volatile i32 %head, ptr %r" BLOCKS)},

    /* Types let a store sink below a load. A later store may be reusing the memory. */
    {"none", STORES(TBAA_INT, "load float, ptr %q" TBAA_FLOAT)},
    {"sink-conflict", STORES(TBAA_INT, "store float 0.0, ptr %q" TBAA_FLOAT BLOCKS)},
    {"sink-conflict", LOADS(TBAA_INT, "store float 0.0, ptr %q" TBAA_FLOAT BLOCKS)},
    {"sink-conflict", LOADS(TBAA_INT, "call void @touches(ptr %q)" TBAA_FLOAT BLOCKS)},

    /* A store must have happened before the program may end or another thread may look. */
    {"may-not-return", STORES("", "call void %q() nounwind memory(none)" BLOCKS)},
    {"atomic", STORES("", "fence release" BLOCKS)},
    {"synchronizes", STORES("", "call void (...) @returns(ptr %r) memory(argmem: write)" BLOCKS)},
    {"none", STORES("", "call void (...) @quiet(ptr %r) memory(argmem: write)")},
    {"barrier", LOADS("", "call void @llvm.stackrestore.p0(ptr %q)" BLOCKS)},

    /* Lifetimes and scopes. */
    {"sink-conflict", "%slot = alloca i32 %head = load i32, ptr %slot "
                      "call void @llvm.lifetime.end.p0(i64 4, ptr %slot) %tail = load i32, ptr %s"},
    {"scope", LOADS(", !alias.scope !{!1}", DECLARE_SCOPE BLOCKS)},
    {"none", LOADS(", !alias.scope !{!2}", DECLARE_SCOPE)},
};

static caif_reason sink(caif_hoist *hoist, LLVMModuleRef module, const char *head, const char *tail)
{
    return verdict_of(caif_hoist_apply_sinking, hoist, module, head, tail).reason;
}

START_TEST(a_head_is_sunk_or_refused_for_the_right_reason)
{
    assert_case(&cases[_i], caif_hoist_check_sinking, caif_hoist_apply_sinking);
}

START_TEST(only_what_needs_the_head_follows_it_and_an_earlier_pair_stays_whole)
{
    LLVMModuleRef module = parse_body(
        "%head = load i32, ptr %p  %address = getelementptr i8, ptr %q, i32 %head "
        "%one = load i32, ptr %r  %other = load i32, ptr %address  %free = add i32 %k, 1 "
        "%second = add i32 %one, 1  %tail = load i32, ptr %s  %last = add i32 %tail, 1");
    caif_hoist *hoist = create_hoist(module);
    ck_assert_int_eq(sink(hoist, module, "one", "other"), CAIF_REASON_NONE);
    ck_assert_int_eq(sink(hoist, module, "head", "tail"), CAIF_REASON_NONE);
    assert_order(module, "free head tail address one other second last .");
    caif_hoist_destroy(hoist);
    ir_dispose(module);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_head_is_sunk_or_refused_for_the_right_reason, cases);
    tcase_add_test(tests, only_what_needs_the_head_follows_it_and_an_earlier_pair_stays_whole);
}
