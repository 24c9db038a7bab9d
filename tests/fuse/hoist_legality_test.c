/* Each legality rule: a move that would be wrong and is refused, then its twin, which is made. */
#include "moves.h"

#define HEAD_STORE "store i32 0, ptr %p, !head !{} "
#define NEXT "%next = getelementptr i8, ptr %p, i64 4 "
#define LOADS(catalyst) "%head = load i32, ptr %p " catalyst " " NEXT "%tail = load i32, ptr %next"
#define STORES(catalyst) HEAD_STORE catalyst " " NEXT "store i32 1, ptr %next, !tail !{}"
/* The tail stores %x, so whatever defines it is in the chain. */
#define STORING(catalyst) HEAD_STORE catalyst " " NEXT "store i32 %x, ptr %next, !tail !{}"
/* The tail loads from a constant table at %x, so only its chain can conflict. */
#define INDEXING(catalyst)                   \
    "%head = load i32, ptr @table " catalyst \
    " %y = getelementptr i32, ptr @table, i32 %x %tail = load i32, ptr %y"
#define SLOT_LOADS(catalyst)                                                    \
    "%slot = alloca i32 %spare = alloca i32 %head = load i32, ptr %p " catalyst \
    " %tail = load i32, ptr %slot"

static const struct move_case cases[] = {
    /* The ends. */
    {"not-a-pair", "%head = load i32, ptr %p store i32 0, ptr %r, !tail !{}" BLOCKS},
    {"not-a-pair", "%head = add i32 %k, 1" BLOCKS "%tail = load i32, ptr %p"},
    {"not-a-pair", "%tail = load i32, ptr %p" BLOCKS "%head = load i32, ptr %q"},
    {"not-a-pair", "%head = load i32, ptr %p br label %b b: %tail = load i32, ptr %q" BLOCKS},
    {"volatile", "%head = load volatile i32, ptr %p" BLOCKS "%tail = load i32, ptr %q"},
    {"volatile", "%head = load i32, ptr %p %tail = load volatile i32, ptr %q" BLOCKS},
    {"atomic", "%head = load i32, ptr %p %tail = load atomic i32, ptr %q acquire, align 4" BLOCKS},
    {"none", "%head = load i32, ptr %p %tail = load i32, ptr %q"},

    /* A tail load against the catalyst (figure 4). */
    {"tail-conflict", LOADS("store i32 0, ptr %q" BLOCKS)},
    {"none", LOADS("store i32 0, ptr %r")},
    {"none", LOADS("store i32 0, ptr %p")},
    {"none", LOADS("load i32, ptr %q")},
    {"tail-conflict", LOADS("call void @touches(ptr %q)" BLOCKS)},
    {"none", LOADS("call void @touches(ptr %r)")},
    {"tail-conflict", LOADS("va_arg ptr %q, i32" BLOCKS)},

    /* A load in the chain against the stores before it (figure 4). */
    {"chain-conflict", INDEXING("store i32 0, ptr %q" BLOCKS "%x = load i32, ptr %p")},
    {"none", INDEXING("store i32 0, ptr %r %x = load i32, ptr %p")},
    {"none", INDEXING("%x = load i32, ptr %p store i32 0, ptr %q")},
    {"chain-conflict",
     INDEXING("store ptr %r, ptr %q" BLOCKS "%z = load ptr, ptr %p %x = load i32, ptr %z")},
    {"depends-on-head", "%head = load ptr, ptr %p" BLOCKS "%tail = load i32, ptr %head"},
    {"depends-on-head", "%head = load i32, ptr %p" BLOCKS
                        "%y = getelementptr i8, ptr %p, i32 %head %tail = load i32, ptr %y"},
    {"none", LOADS("add i32 %head, 1")},

    /* A tail store against the catalyst and the head, and its chain against both (figure 5). */
    {"tail-conflict", STORES("load i32, ptr %q" BLOCKS)},
    {"none", STORES("load i32, ptr %r")},
    {"tail-conflict", STORES("store i32 2, ptr %q" BLOCKS)},
    {"none", STORES("store i32 2, ptr %r")},
    {"tail-conflict", STORES("call i32 (...) @reads()" BLOCKS)},
    {"none", LOADS("call i32 (...) @reads()")},
    {"head-conflict", "store i32 0, ptr %p, !head !{}" BLOCKS "store i32 1, ptr %q, !tail !{}"},
    {"none", "store i32 0, ptr %p, !head !{} store i32 1, ptr %r, !tail !{}"},
    {"head-conflict", "store i32 0, ptr %p, !head !{}" BLOCKS
                      "%x = load i32, ptr %q store i32 %x, ptr %r, !tail !{}"},
    {"none", STORING("%x = load i32, ptr %r")},
    {"chain-conflict", STORING("store i32 2, ptr %r" BLOCKS "%x = load i32, ptr %r")},
    {"none", STORING("store i32 2, ptr %s %x = load i32, ptr %r")},
    {"none", STORING("%y = getelementptr i8, ptr %p, i64 4 %x = load i32, ptr %y")},

    /* Types let a load pass a store. A store may be reusing the memory for another type. */
    {"none", LOADS("store float 0.0, ptr %q" TBAA_FLOAT) TBAA_INT},
    {"tail-conflict", STORES("load float, ptr %q" TBAA_FLOAT) TBAA_INT},
    {"tail-conflict", STORES("store float 0.0, ptr %q" TBAA_FLOAT) TBAA_INT},
    {"tail-conflict", STORES("call void @touches(ptr %q)" TBAA_FLOAT) TBAA_INT},
    {"tail-conflict", STORES("call void (...) @quiet()" TBAA_FLOAT) TBAA_INT},
    {"none", STORES("load float, ptr %q, !noalias !{!1}") ", !alias.scope !{!1}"},

    /* What may be in a chain. */
    {"immovable", STORING("%x = call i32 (...) @reads()" BLOCKS)},
    {"immovable", STORING("%x = call i32 (...) @pure(ptr byval(i32) %p)" BLOCKS)},
    {"immovable", STORING("%x = call i32 (...) @pure() convergent" BLOCKS)},
    {"immovable", STORING("%x = call i32 (...) @pure() strictfp" BLOCKS)},
    {"immovable", STORING("%x = call i32 %q() nounwind memory(none)" BLOCKS)},
    {"immovable", STORING("%x = va_arg ptr %r, i32" BLOCKS)},
    {"immovable", HEAD_STORE "%y = alloca i32, i32 %k" BLOCKS "store i32 0, ptr %y, !tail !{}"},
    {"volatile", STORING("%x = load volatile i32, ptr %r" BLOCKS)},
    {"atomic", STORING("%x = atomicrmw add ptr %r, i32 1 monotonic" BLOCKS)},
    {"none", STORING("%x = call i32 (...) @pure()")},
    {"none", STORING("%x = call i32 @llvm.smax.i32(i32 %k, i32 0)")},
    {"none", STORING("%x = sdiv i32 %k, %n")},

    /* Order between threads and devices, even where the memory is unrelated. */
    {"volatile", LOADS("store volatile i32 0, ptr %r" BLOCKS)},
    {"volatile", LOADS("call void @llvm.memset.p0.i64(ptr %r, i8 0, i64 4, i1 true)" BLOCKS)},
    {"none", LOADS("call void @llvm.memset.p0.i64(ptr %r, i8 0, i64 4, i1 false)")},
    {"atomic", LOADS("load atomic i32, ptr %r acquire, align 4" BLOCKS)},
    {"atomic", STORES("cmpxchg ptr %r, i32 0, i32 1 acquire monotonic" BLOCKS)},
    {"atomic", LOADS("fence acquire" BLOCKS)},
    {"synchronizes", LOADS("call void (...) @returns(ptr %r) memory(argmem: readwrite)" BLOCKS)},
    {"none", LOADS("call void (...) @quiet(ptr %r) memory(argmem: readwrite)")},
    {"none", SLOT_LOADS("call void (...) @returns()")},

    /* Calls after which the tail, or a division in its chain, might never have run. */
    {"may-not-return", LOADS("call void %q() nounwind memory(none)" BLOCKS)},
    {"may-not-return", STORES("call void %q() willreturn memory(none)" BLOCKS)},
    {"may-not-return",
     INDEXING("call void %q() nounwind memory(none)" BLOCKS "%x = udiv i32 %k, %n")},
    {"none", INDEXING("call void %q() nounwind willreturn memory(none) %x = udiv i32 %k, %n")},
    {"none", LOADS("call void @llvm.assume(i1 %c)")},

    /* Barriers. */
    {"barrier", LOADS("call i32 (...) @pure() returns_twice" BLOCKS)},
    {"barrier", LOADS("call i32 (...) @pure() convergent" BLOCKS)},
    {"barrier", STORES("call i32 (...) @pure() strictfp" BLOCKS)},
    {"barrier",
     LOADS("call void asm sideeffect \"\", \"\"() nounwind willreturn memory(none)" BLOCKS)},
    {"none", LOADS("call void asm \"\", \"\"() nounwind willreturn memory(none)")},
    {"barrier", SLOT_LOADS("call ptr @llvm.stacksave.p0()" BLOCKS)},
    {"barrier", SLOT_LOADS("call void @llvm.stackrestore.p0(ptr %q)" BLOCKS)},
    {"none", LOADS("alloca i32, i32 %k")},

    /* Lifetimes and scopes. */
    {"tail-conflict", SLOT_LOADS("call void @llvm.lifetime.start.p0(i64 4, ptr %slot)")},
    {"none", SLOT_LOADS("call void @llvm.lifetime.start.p0(i64 4, ptr %spare)")},
    {"scope", LOADS(DECLARE_SCOPE BLOCKS) ", !alias.scope !{!1}"},
    {"scope", STORING(DECLARE_SCOPE BLOCKS "%x = load i32, ptr %r, !noalias !{!1}")},
    {"none", LOADS(DECLARE_SCOPE) ", !alias.scope !{!2}"},
};

START_TEST(a_move_is_made_or_refused_for_the_right_reason)
{
    assert_case(&cases[_i], caif_hoist_check, caif_hoist_apply);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_move_is_made_or_refused_for_the_right_reason, cases);
}
