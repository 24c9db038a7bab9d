/*
 * The open world. Each way out of the module stands beside a near miss that must not count as one,
 * so that neither kind of row passes by accident.
 */
#include "alias/points_rig.h"

struct scene {
    const char *name;
    bool may_alias;
    const char *globals;
    const char *body;
};

#define PEEK "declare void @peek(ptr nocapture) nocallback memory(argmem: read)"
#define IN_SLOT "store ptr @x, ptr @slot\n"
#define CYCLE                                                       \
    "br label %loop  loop: %p = phi ptr [@x, %entry], [%q, %loop] " \
    "%q = select i1 %c, ptr %p, ptr @y  br i1 %c, label %loop, label %end  end:"
#define SHARED " !llvm.module.flags = !{!0}  !0 = !{i32 8, !\"PIC Level\", i32 2}"
#define TAKES "define internal void @takes(ptr %a) { ret void }\n"
#define CALLS_TAKES "call void @takes(ptr @y)  %b = freeze ptr @x  call ptr @outside(ptr @x)\n"

/* May a pointer from outside lead to @x? */
static const struct scene escapes[] = {
    {"kept in a private variable", false, "", IN_SLOT},
    {"compared", false, "", "%same = icmp eq ptr @x, %unknown"},
    {"given to an outside callee", true, "", "call ptr @outside(ptr @x)"},
    {"a field given to one", true, "", "call ptr @outside(ptr getelementptr (i8, ptr @x, i64 16))"},
    {"its holder given to one", true, "", IN_SLOT "call ptr @outside(ptr @slot)"},
    {"given to an unknown pointer's callee", true, "", "call void %unknown(ptr @x)"},
    {"stored through a parameter", true, "", "store ptr @x, ptr %unknown"},
    {"returned to an outside caller", true, "define ptr @get() { ret ptr @x }", ""},
    {"returned to an inside caller", false, "define internal ptr @get() { ret ptr @x }",
     "call ptr @get()"},

    {"going round a cycle", false, "", CYCLE},
    {"leaving a cycle at its head", true, "", CYCLE "call ptr @outside(ptr %p)"},
    {"leaving it at its tail", true, "", CYCLE "call ptr @outside(ptr %q)"},

    {"lent to a leaf", false, PEEK, "call void @peek(ptr @x)"},
    {"its holder lent to a leaf", true, PEEK, IN_SLOT "call void @peek(ptr @slot)"},
    {"lent to a callee that may call back", true, "declare void @sort(ptr nocapture)",
     "call void @sort(ptr @x)"},
    {"in an operand bundle", true, PEEK, "call void @peek(ptr null) [\"deopt\"(ptr @x)]"},
    {"in an assumption", false, "", "call void @llvm.assume(i1 true) [\"align\"(ptr @x, i64 8)]"},

    {"given to an exported definition", false, "define void @g(ptr %p) { ret void }",
     "call void @g(ptr @x)"},
    {"given to a weak definition", true, "define weak void @g(ptr %p) { ret void }",
     "call void @g(ptr @x)"},
    {"given to one copy of an inline function", true,
     "define linkonce_odr void @g(ptr %p) { ret void }", "call void @g(ptr @x)"},
    {"given to an interposable definition", true,
     "define void @g(ptr %p) { ret void }  !llvm.module.flags = !{!0}"
     "!0 = !{i32 1, !\"SemanticInterposition\", i32 1}",
     "call void @g(ptr @x)"},
    {"given to what a shared library exports", true, "define void @g(ptr %p) { ret void }" SHARED,
     "call void @g(ptr @x)"},
    {"given to what it hides", false, "define hidden void @g(ptr %p) { ret void }" SHARED,
     "call void @g(ptr @x)"},
    {"given to what a movable program exports", false,
     "define void @g(ptr %p) { ret void }  !llvm.module.flags = !{!1}"
     "!1 = !{i32 7, !\"PIE Level\", i32 2}" SHARED,
     "call void @g(ptr @x)"},
    {"given to a naked function", true, "define internal void @g(ptr) naked { unreachable }",
     "call void @g(ptr @x)"},
    {"given to a function of another type", true, "define internal void @g(i64 %p) { ret void }",
     "call void @g(ptr @x)"},
    {"a fixed argument", false, "define internal void @g(ptr %p, ...) { ret void }",
     "call void (ptr, ...) @g(ptr @x, ptr @y)"},
    {"a variadic argument", true, "define internal void @g(ptr %p, ...) { ret void }",
     "call void (ptr, ...) @g(ptr @y, ptr @x)"},

    {"in a private initializer", false, "@g = internal global {i64, ptr} {i64 1, ptr @x}", ""},
    {"in an exported initializer", true, "@g = global {i64, ptr} {i64 1, ptr @x}", ""},
    {"in an exported constant", true, "@g = constant [1 x ptr] [ptr @x]", ""},
    {"in a weak initializer", true, "@g = weak global ptr @x", ""},
    {"in a section", true, "@g = internal global ptr @x, section \"table\"", ""},
    {"marked as used", true,
     "@llvm.used = appending global [1 x ptr] [ptr @x], section \"llvm.metadata\"", ""},
    {"stored in an external variable", true, "@g = external global ptr", "store ptr @x, ptr @g"},
    {"stored in an exported variable", true, "@g = global ptr null", "store ptr @x, ptr @g"},
    {"behind a private alias", false, "@g = internal alias i64, ptr @x", ""},
    {"behind an exported alias", true, "@g = alias i64, ptr @x", ""},
    {"its holder behind a weak alias", true, "@g = weak alias ptr, ptr @slot", IN_SLOT},
    {"returned by an ifunc's choice", true,
     "@g = internal ifunc ptr (), ptr @resolve  define internal ptr @get() { ret ptr @x }"
     "define internal ptr @resolve() { ret ptr @get }",
     ""},

    {"cast to an integer", true, "", "%i = ptrtoint ptr @x to i64"},
    {"cast inside a constant", true, "", "%i = icmp eq i64 %n, ptrtoint (ptr @x to i64)"},
    {"cast inside an index", true, "", "getelementptr i8, ptr @y, i64 ptrtoint (ptr @x to i64)"},
    {"cast inside an initializer", true, "@g = internal global i64 ptrtoint (ptr @x to i64)", ""},
    {"cast to another address space", true, "", "addrspacecast ptr @x to ptr addrspace(1)"},
    {"read as an integer", true, "", IN_SLOT "load i64, ptr @slot"},
    {"read as a float", true, "", IN_SLOT "load double, ptr @slot"},
    {"read as a vector", true, "", IN_SLOT "load <2 x ptr>, ptr @slot"},
    {"its last byte read", true, "", IN_SLOT "load i8, ptr getelementptr (i8, ptr @slot, i64 7)"},
    {"the next byte read", false, "", IN_SLOT "load i8, ptr getelementptr (i8, ptr @slot, i64 8)"},
    {"read by a loop over chars", true, "",
     "store ptr @x, ptr getelementptr (i8, ptr @slot, i64 24)  br label %loop  loop:"
     "%p = phi ptr [@slot, %entry], [%q, %loop]  load i8, ptr %p"
     "%q = getelementptr inbounds i8, ptr %p, i64 1  br i1 %c, label %loop, label %end  end:"},
    {"partly overwritten", true, "", IN_SLOT "store i8 0, ptr @slot"},
    {"put in a vector", true, "", "insertelement <2 x ptr> poison, ptr @x, i32 0"},
    {"put in a structure", true, "", "insertvalue {ptr, i64} poison, ptr @x, 0"},
    {"in a constant vector", true, "", "store <2 x ptr> <ptr null, ptr @x>, ptr @slot"},
    {"indexed by a vector", true, "", "getelementptr i8, ptr @x, <2 x i64> <i64 0, i64 8>"},
    {"copied as a word", false, "", IN_SLOT "%w = load i64, ptr @slot  store i64 %w, ptr @y"},
    {"copied out as a word", true, "",
     IN_SLOT "%w = load i64, ptr @slot  store i64 %w, ptr %unknown"},
    {"copied by memcpy", false, "",
     IN_SLOT "call void @llvm.memcpy.p0.p0.i64(ptr @y, ptr @slot, i64 %n, i1 false)"},
    {"copied out by memcpy", true, "",
     IN_SLOT "call void @llvm.memcpy.p0.p0.i64(ptr %unknown, ptr @slot, i64 %n, i1 false)"},

    {"thrown", true, "declare ptr @__cxa_allocate_exception(i64)",
     "%e = call ptr @__cxa_allocate_exception(i64 8)  store ptr @x, ptr %e"},
    {"given to an invoked callee", true, "",
     "invoke ptr @outside(ptr @x) to label %end unwind label %pad "
     "pad: landingpad {ptr, i32} cleanup  br label %end  end:"},
    {"returned by a thread's start", true, "define internal ptr @start(ptr %p) { ret ptr @x }",
     "call ptr @outside(ptr @start)"},
    {"published by an exchange", true, "", "atomicrmw xchg ptr %unknown, ptr @x seq_cst"},
    {"published by a comparison", true, "",
     "cmpxchg ptr %unknown, ptr null, ptr @x seq_cst seq_cst"},

    {"in a volatile variable", true, "", "store volatile ptr @x, ptr @slot"},
    {"copied to a volatile variable", true, "",
     IN_SLOT "call void @llvm.memcpy.p0.p0.i64(ptr @y, ptr @slot, i64 8, i1 true)"},

    {"an operand of assembly", true, "", "call void asm \"\", \"r\"(ptr @x)"},
    {"named by assembly", true, "", "call void asm \"lla a0, x+8\", \"\"()"},
    {"a longer name in assembly", false, "", "call void asm \"mv x1, xx\", \"\"()"},
    {"its private holder named by assembly", true, "@g = private global ptr @x",
     "call void asm \"lla a0, .Lg\", \"\"()"},
    {"named by the module's assembly", true, "module asm \".quad x\"", ""},
};

/* May %a and %b overlap? */
static const struct scene meetings[] = {
    {"a private function's parameter", false, TAKES, CALLS_TAKES},
    {"a signal handler's parameter", true, TAKES, CALLS_TAKES "call ptr @outside(ptr @takes)"},
    {"the parameter of a function in an exported constant", true, TAKES "@g = constant ptr @takes",
     CALLS_TAKES},
    {"a constructor's parameter", true,
     TAKES "@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}]"
           "[{i32, ptr, ptr} {i32 1, ptr @takes, ptr null}]",
     CALLS_TAKES},
    {"the parameter of a function that assembly calls", true, TAKES "module asm \"tail takes\"",
     CALLS_TAKES},

    {"an integer and what escaped", true, "",
     "%i = ptrtoint ptr @x to i64  %a = inttoptr i64 %n to ptr  %b = freeze ptr @x"},
    {"an integer and what did not", false, "", "%a = inttoptr i64 %n to ptr  %b = freeze ptr @x"},
    {"a pointer moved by the distance to another object", true, "",
     "%b = freeze ptr @y  %p = freeze ptr @x  %to = ptrtoint ptr %b to i64 "
     "%from = ptrtoint ptr %p to i64  %d = sub i64 %to, %from "
     "%a = getelementptr i8, ptr @x, i64 %d"},
    {"a pointer moved by a constant distance", true, "",
     "%b = freeze ptr @y  %a = getelementptr i8, ptr @x, "
     "i64 sub (i64 ptrtoint (ptr @y to i64), i64 ptrtoint (ptr @x to i64))"},
    {"a pointer moved by a length in another object", false, "",
     "%b = freeze ptr @y  %end = getelementptr i8, ptr @y, i64 %n  %to = ptrtoint ptr %end to i64 "
     "%d = sub i64 %to, ptrtoint (ptr @y to i64)  %a = getelementptr i8, ptr @x, i64 %d"},
    {"what is stored in the copy of a constant", true,
     "@k = internal constant ptr @y  define internal void @g(ptr byval(ptr) %p) { "
     "%q = freeze ptr %p  store ptr @x, ptr %q  %a = load ptr, ptr %p  ret void }",
     "call void @g(ptr byval(ptr) @k)  %b = freeze ptr @x"},
    {"an offset from null", true, "",
     "%i = ptrtoint ptr @x to i64  %p = getelementptr i8, ptr null, i64 %i "
     "%a = select i1 %c, ptr %p, ptr @y  %b = freeze ptr @x"},
    {"null where it is valid", true, "define void @g() null_pointer_is_valid { ret void }",
     "%a = select i1 %c, ptr null, ptr @y  %b = freeze ptr %unknown"},
    {"null where it is not", false, "",
     "%a = select i1 %c, ptr null, ptr @y  %b = freeze ptr %unknown"},
    {"a union written as a float", true, "",
     "store ptr @y, ptr @slot  %d = bitcast i64 %n to double  store double %d, ptr @slot "
     "%a = load ptr, ptr @slot  %b = freeze ptr %unknown"},
    {"a variadic function's own list", true,
     "define internal void @g(...) { %list = alloca ptr  store ptr @y, ptr %list "
     "call void @llvm.va_start.p0(ptr %list)  %area = load ptr, ptr %list "
     "%a = load ptr, ptr %area  ret void }",
     "call void (...) @g(ptr @x)  %b = freeze ptr @x"},
    {"a caught exception", true, "",
     "%b = freeze ptr @x  invoke ptr @outside(ptr @x) to label %end unwind label %pad  pad: "
     "%e = landingpad {ptr, i32} cleanup  %a = extractvalue {ptr, i32} %e, 0  br label %end  end:"},

    {"two exported variables", false, "@g = global i64 0  @h = global i64 0",
     "%a = freeze ptr @g  %b = freeze ptr @h"},
    {"two external variables", true, "@g = external global i64  @h = external global i64",
     "%a = freeze ptr @g  %b = freeze ptr @h"},
    {"neighbours in a section", true,
     "@g = internal global i64 0, section \"s\"  @h = internal global i64 0, section \"s\"",
     "%a = getelementptr i8, ptr @g, i64 8  %b = freeze ptr @h"},
    {"constants that the linker may merge", true,
     "@g = private unnamed_addr constant i64 1  @h = private unnamed_addr constant i64 1",
     "%a = freeze ptr @g  %b = freeze ptr @h"},
    {"a variable that a loader fills", true, "@g = internal externally_initialized global ptr @y",
     "%a = load ptr, ptr @g  %b = freeze ptr @x  call ptr @outside(ptr @x)"},
    {"an alias and its aliasee", true, "@g = internal alias i64, getelementptr (i8, ptr @x, i64 8)",
     "%a = freeze ptr @g  %b = getelementptr i8, ptr @x, i64 8"},
    {"an alias and another field", false,
     "@g = internal alias i64, getelementptr (i8, ptr @x, i64 8)",
     "%a = freeze ptr @g  %b = freeze ptr @x"},

    {"a block that is freed", false, "declare void @free(ptr)",
     "%a = call ptr @malloc(i64 8)  call void @free(ptr %a)  %b = freeze ptr %unknown"},
    {"a block for a free that is not the library's", true, "declare void @free(ptr)",
     "%a = call ptr @malloc(i64 8)  call void @free(ptr %a) nobuiltin  %b = freeze ptr %unknown"},
    {"a block resized in place", true, "declare noalias ptr @realloc(ptr, i64)",
     "%a = call ptr @malloc(i64 8)  %b = call ptr @realloc(ptr %a, i64 16)"},
    {"what a resized block holds", true, "declare noalias ptr @realloc(ptr, i64)",
     "%old = call ptr @malloc(i64 8)  store ptr @x, ptr %old  %b = freeze ptr @x "
     "%new = call ptr @realloc(ptr %old, i64 16)  %p = load ptr, ptr %new "
     "%a = select i1 %c, ptr %p, ptr @y"},
    {"what another library's block holds", true, "declare noalias ptr @open()",
     "%file = call ptr @open()  %p = load ptr, ptr %file  %a = select i1 %c, ptr %p, ptr @y "
     "%b = freeze ptr %unknown"},
    {"a pool and a block from it", true, "define internal noalias ptr @take() { ret ptr @x }",
     "%a = call ptr @take()  %b = freeze ptr @x"},
    {"the heap, where the module is the allocator", true,
     "define ptr @calloc(i64 %count, i64 %size) { ret ptr @x }",
     "%a = call ptr @malloc(i64 8)  %b = freeze ptr @x"},
    {"the heap, where it is not", false, "define ptr @other(i64 %count, i64 %size) { ret ptr @x }",
     "%a = call ptr @malloc(i64 8)  %b = freeze ptr @x"},
};

static void check_scene(const struct scene *scene, const char *first, const char *second)
{
    struct rig rig = rig_solve(rig_parse(scene->globals, scene->body), EVERY_STAGE);
    ck_assert_int_eq(points_unfinished_stage(rig.points), POINTS_STAGE_NONE);
    ck_assert_msg((rig_separate(rig, first, second) == POINTS_STAGE_NONE) == scene->may_alias, "%s",
                  scene->name);
    rig_close(rig);
}

START_TEST(the_outside_reaches_exactly_what_escapes)
{
    check_scene(&escapes[_i], "x", "unknown");
}
END_TEST

START_TEST(pointers_meet_where_the_outside_could_make_them)
{
    check_scene(&meetings[_i], "a", "b");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, the_outside_reaches_exactly_what_escapes, escapes);
    add_table_test(tests, pointers_meet_where_the_outside_could_make_them, meetings);
}
