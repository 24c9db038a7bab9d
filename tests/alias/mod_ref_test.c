/* What calls and other instructions may do to the memory of an access. */
#include <caif/alias.h>

#include "harness/prelude.h"
#include "harness/suite.h"

#define NONE CAIF_MOD_REF_NONE
#define READ CAIF_MOD_REF_READ
#define WRITE CAIF_MOD_REF_WRITE
#define BOTH CAIF_MOD_REF_BOTH

/* Marks the instruction that is asked about, and loads from the pointer in question. */
#define ON(pointer) ", !subject !{} %access = load i32, ptr " pointer
#define SLOT "%slot = alloca i64 "
#define BEYOND "%beyond = getelementptr i8, ptr %p, i64 8 "

static const struct {
    const char *name;
    caif_mod_ref expected;
    const char *body;
} cases[] = {
    {"arithmetic", NONE, "add i64 %i, 1" ON("%p")},
    {"a load", READ, "load i32, ptr %q" ON("%p")},
    {"a store", WRITE, "store i32 0, ptr %q" ON("%p")},
    {"a store elsewhere", NONE, "store i32 0, ptr %r" ON("%p")},
    {"an atomic elsewhere", BOTH, "load atomic i32, ptr %r acquire, align 4" ON("%p")},
    {"a fence", BOTH, "fence seq_cst" ON("%p")},
    {"va_arg", BOTH, "va_arg ptr %q, i32" ON("%p")},
    {"a store and a constant", NONE, "store i32 0, ptr %q" ON("@table")},
    {"a store and a variable", WRITE, "store i32 0, ptr %q" ON("@g")},

    {"an unknown call", BOTH, "call void (...) @unknown()" ON("%p")},
    {"an unknown call and a constant", READ, "call void (...) @unknown()" ON("@table")},
    {"memory(none)", NONE, "call i32 (...) @pure(ptr %p)" ON("%p")},
    {"memory(read)", READ, "call i32 (...) @reads()" ON("%p")},
    {"an attribute at the site", WRITE, "call void %q() memory(write)" ON("%p")},
    {"site and callee combine", NONE, "call i32 (...) @reads() memory(write)" ON("%p")},
    {"a callee of another type", BOTH, "call void @pure()" ON("%p")},
    {"an operand bundle", BOTH, "call i32 (...) @pure() [\"act\"()]" ON("%p")},
    {"the bundle of an assumption", NONE,
     "call void @llvm.assume(i1 true) [\"align\"(ptr %p, i64 8)]" ON("%p")},
    {"inaccessible memory", NONE, "call ptr @malloc(i64 4)" ON("%p")},
    {"an allocator and its result", BOTH, "%x = call ptr @malloc(i64 4)" ON("%x")},

    {"argument memory", BOTH, "call void @touches(ptr %q)" ON("%p")},
    {"other argument memory", NONE, "call void @touches(ptr %r)" ON("%p")},
    {"memory before an argument", BOTH, BEYOND "call void @touches(ptr %beyond)" ON("%p")},
    {"a readonly argument", READ, "call void @touches(ptr readonly %p)" ON("%p")},
    {"a writeonly argument", WRITE, "call void @touches(ptr writeonly %p)" ON("%p")},
    {"a readnone argument", NONE, "call void @touches(ptr readnone %p)" ON("%p")},
    {"readonly, but reachable otherwise", BOTH,
     "call void (...) @unknown(ptr readonly %p)" ON("%p")},
    {"a byval argument", READ, "call i32 (...) @pure(ptr byval(i32) %p)" ON("%p")},
    {"a scatter", WRITE, "call void %q(<2 x ptr> zeroinitializer) memory(argmem: write)" ON("%p")},

    {"a private slot", NONE, SLOT "call void (...) @unknown()" ON("%slot")},
    {"a captured slot", BOTH,
     SLOT "store ptr %slot, ptr %p call void (...) @unknown()" ON("%slot")},
    {"a slot lent for reading", READ,
     SLOT "call void %q(ptr nocapture readonly %slot)" ON("%slot")},
    {"a slot and stackrestore", BOTH, SLOT "call void @llvm.stackrestore.p0(ptr %p)" ON("%slot")},
    {"a slot and setjmp", BOTH, SLOT "call i32 %q() returns_twice" ON("%slot")},
    {"an excluded scope", NONE,
     "call void %q(ptr %q), !noalias !{!1}" ON("%p, !alias.scope !{!1}")},
    {"another scope", BOTH, "call void %q(ptr %q), !noalias !{!2}" ON("%p, !alias.scope !{!1}")},

    {"memset stops short", NONE,
     BEYOND "call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)" ON("%beyond")},
    {"memset reaches", WRITE,
     BEYOND "call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 9, i1 false)" ON("%beyond")},
    {"memset of any length", WRITE,
     BEYOND "call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %i, i1 false)" ON("%beyond")},
    {"the source of memcpy", READ,
     "call void @llvm.memcpy.p0.p0.i64(ptr %r, ptr %p, i64 8, i1 false)" ON("%p")},
    {"the target of memcpy", WRITE,
     "call void @llvm.memcpy.p0.p0.i64(ptr %r, ptr %p, i64 8, i1 false)" ON("%r")},

    {"pure assembly", NONE, "call i32 asm \"\", \"=r\"() memory(none)" ON("%p")},
    {"assembly that clobbers memory", BOTH,
     "call i32 asm \"\", \"=r,~{memory}\"() memory(none)" ON("%p")},
};

START_TEST(an_instruction_has_the_effect_that_its_attributes_allow)
{
    LLVMModuleRef module = parse_body(cases[_i].body);
    caif_alias *alias;
    ck_assert_int_eq(caif_alias_create(module, NULL, &alias), CAIF_OK);

    caif_mod_ref result;
    ck_assert_int_eq(
        caif_alias_mod_ref(alias, ir_find(module, "subject"), ir_find(module, "access"), &result),
        CAIF_OK);
    ck_assert_msg(result == cases[_i].expected, "%s: got %d", cases[_i].name, result);
    caif_alias_destroy(alias);
    ir_dispose(module);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, an_instruction_has_the_effect_that_its_attributes_allow, cases);
}
