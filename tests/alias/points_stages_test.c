/* Which stage separates two pointers, and what the summary of a call says. */
#include "alias/points_rig.h"

#define MAY POINTS_STAGE_NONE
#define ANDERSEN POINTS_STAGE_ANDERSEN
#define FLOW POINTS_STAGE_FLOW

/* Pointers that no flow-sensitive search sees through: they are loaded in another function. */
#define LOADS(first, second)                                                    \
    "define void @g() { %a = load ptr, ptr getelementptr (i8, ptr " first ")\n" \
    "%b = load ptr, ptr getelementptr (i8, ptr " second ")  ret void }"
#define TWO_FIELDS \
    "store ptr @x, ptr @slot  store ptr @y, ptr getelementptr (i8, ptr @slot, i64 8)\n"
#define WALK(start, step)                                                                      \
    "br label %loop  loop: %a = phi ptr [getelementptr (i8, ptr @x, i64 " start "), %entry], " \
    "[%next, %loop]  %next = getelementptr i8, ptr %a, i64 " step "\n"                         \
    "br i1 %c, label %loop, label %end  end:\n"
#define FIELD(offset) "%b = getelementptr i8, ptr @x, i64 " offset "\n"

/* The slot holds @x and then @y. With nothing in between, %a is not %b. */
#define OVERWRITE(between)                                       \
    "store ptr @x, ptr @slot  store ptr @y, ptr @slot\n" between \
    "\n%a = load ptr, ptr @slot  %b = freeze ptr @x"
#define SETS_X "define internal void @set() { store ptr @x, ptr @slot  ret void }\n"
#define READER "define internal void @get(ptr %p) { %a = load ptr, ptr %p  ret void }"
#define CALLS_READER                                                                            \
    "store ptr @x, ptr @slot  store ptr @y, ptr @slot  call void @get(ptr @slot)  %b = freeze " \
    "ptr @x\n"

static const struct {
    const char *name;
    enum points_stage stage;
    const char *globals;
    const char *body;
} pairs[] = {
    {"two allocation sites", ANDERSEN, "define internal void @g(ptr %a, ptr %b) { ret void }",
     "%p = call ptr @malloc(i64 8)  %q = call ptr @malloc(i64 8)  call void @g(ptr %p, ptr %q)"},
    {"one allocation site", MAY,
     "define internal ptr @new() { %p = call ptr @malloc(i64 8) ret ptr %p }",
     "%a = call ptr @new()  %b = call ptr @new()"},
    {"what two fields hold", ANDERSEN, LOADS("@slot, i64 0", "@slot, i64 8"), TWO_FIELDS},
    {"the same after memcpy", ANDERSEN,
     "@copy = internal global [4 x ptr] zeroinitializer\n" LOADS("@copy, i64 0", "@copy, i64 8"),
     TWO_FIELDS "call void @llvm.memcpy.p0.p0.i64(ptr @copy, ptr @slot, i64 16, i1 false)"},
    {"the same after a memmove by one field", MAY, LOADS("@slot, i64 0", "@slot, i64 8"),
     TWO_FIELDS "call void @llvm.memmove.p0.p0.i64(ptr getelementptr (i8, ptr @slot, i64 8), "
                "ptr @slot, i64 8, i1 false)"},
    {"the same after a store to any element", MAY, LOADS("@slot, i64 0", "@slot, i64 8"),
     TWO_FIELDS "%p = getelementptr inbounds ptr, ptr @slot, i64 %n  store ptr @x, ptr %p"},
    {"fields of any entry of a table", ANDERSEN,
     "%e = type {ptr, ptr}  @table = internal constant [2 x %e] [%e {ptr @x, ptr @y}, %e {ptr @x, "
     "ptr @y}]",
     "%p = getelementptr inbounds %e, ptr @table, i64 %n  %q = getelementptr i8, ptr %p, i64 8 "
     "%a = load ptr, ptr %p  %b = load ptr, ptr %q"},

    {"a member and its container", ANDERSEN, "",
     FIELD("16") "%a = getelementptr i8, ptr %b, i64 -16"},
    {"container_of, and back", MAY, "",
     FIELD("16") "%p = getelementptr i8, ptr %b, i64 -16  %a = getelementptr i64, ptr %p, i64 2"},
    {"fields that share a byte", MAY, "", FIELD("7") "%a = freeze ptr @x"},
    {"an index that runs into the next field", MAY, "",
     FIELD(
         "32") "%a = getelementptr inbounds {[2 x i64], [6 x i64]}, ptr @x, i64 0, i32 0, i64 %n"},
    {"a masked index", ANDERSEN, "",
     FIELD("32") "%i = and i64 %n, 3  %a = getelementptr i64, ptr @x, i64 %i"},
    {"a masked index at its end", MAY, "",
     FIELD("24") "%i = and i64 %n, 3  %a = getelementptr i64, ptr @x, i64 %i"},
    {"an index that only rises", ANDERSEN, "",
     FIELD("0") "%p = getelementptr i8, ptr @x, i64 8  %u = trunc i64 %n to i32 "
                "%i = zext i32 %u to i64  %a = getelementptr inbounds i64, ptr %p, i64 %i"},
    {"an unsigned index that wraps backwards", MAY, "",
     FIELD("0") "%p = getelementptr i8, ptr @x, i64 8  %a = getelementptr inbounds nuw i64, ptr "
                "%p, i64 %n"},
    {"an index that may fall", MAY, "",
     FIELD("0") "%p = getelementptr i8, ptr @x, i64 8  %a = getelementptr inbounds i64, ptr %p, "
                "i64 %n"},
    {"a stride of three words", ANDERSEN, "",
     FIELD("8") "%a = getelementptr inbounds [3 x i64], ptr @x, i64 %n"},
    {"the same if it may wrap", MAY, "", FIELD("8") "%a = getelementptr [3 x i64], ptr @x, i64 %n"},
    {"a walk over every other word", ANDERSEN, "", WALK("0", "16") FIELD("56")},
    {"a walk to the last word", MAY, "", WALK("0", "8") FIELD("56")},
    {"a walk away from the first", ANDERSEN, "", WALK("8", "8") FIELD("0")},
    {"a walk back to the first", MAY, "", WALK("56", "-8") FIELD("0")},

    {"a cycle of copies", MAY,
     "define internal void @g(ptr %a) { call void @h(ptr %a)  ret void }"
     "define internal void @h(ptr %p) { call void @g(ptr %p)  ret void }",
     "call void @g(ptr @y)  call void @h(ptr @x)  %b = freeze ptr @x"},
    {"calls through two fields", ANDERSEN,
     "define internal void @g(ptr %a) { ret void }  define internal void @h(ptr %b) { ret void }"
     "@table = internal global [2 x ptr] [ptr @g, ptr @h]",
     "%p = load ptr, ptr @table  call void %p(ptr @x) "
     "%q = load ptr, ptr getelementptr (i8, ptr @table, i64 8)  call void %q(ptr @y)"},
    {"a callee that a callee returns", MAY,
     "define internal void @g(ptr %a) { ret void }  define internal ptr @h() { ret ptr @g }",
     "%p = freeze ptr @h  %q = call ptr %p()  call void %q(ptr @x)  call void @g(ptr @y) "
     "%b = freeze ptr @x"},

    {"a strong update", FLOW, "", OVERWRITE("")},
    {"a strong update on the heap", FLOW, "",
     "%p = call ptr @malloc(i64 8)  store ptr @x, ptr %p  store ptr @y, ptr %p "
     "%a = load ptr, ptr %p  %b = freeze ptr @x"},
    {"another block from the same site", MAY,
     "define internal ptr @new() { %p = call ptr @malloc(i64 8)  ret ptr %p }",
     "%p = call ptr @new()  %q = call ptr @new()  store ptr @x, ptr %p  store ptr @y, ptr %q "
     "%a = load ptr, ptr %p  %b = freeze ptr @x"},
    {"an update on one path", MAY, "",
     "store ptr @x, ptr @slot  br i1 %c, label %then, label %end  then: store ptr @y, ptr @slot "
     "br label %end  end: %a = load ptr, ptr @slot  %b = freeze ptr @x"},
    {"a store from the last iteration", MAY, "",
     OVERWRITE("br label %loop  loop:") " store ptr @x, ptr @slot  br i1 %c, label %loop, label "
                                        "%end  end:"},
    {"a store through the last iteration's pointer", MAY, "",
     "store ptr @x, ptr @slot  %b = freeze ptr @x  %next = getelementptr i8, ptr @slot, i64 8 "
     "br label %loop  loop: %p = phi ptr [%next, %entry], [@slot, %loop]  %a = load ptr, ptr %p "
     "store ptr @y, ptr %p  br i1 %c, label %loop, label %end  end:"},
    {"a weak update", MAY, "",
     OVERWRITE("%p = select i1 %c, ptr @slot, ptr %unknown  store ptr @x, ptr %p")},
    {"a callee that leaves the slot", FLOW, "define void @g() { store i64 0, ptr @y  ret void }",
     OVERWRITE("call void @g()")},
    {"a callee that writes it", MAY, SETS_X, OVERWRITE("call void @set()")},
    {"a strong update in a callee", FLOW,
     "define internal void @g(ptr %p) { store ptr @y, ptr %p  ret void }",
     "store ptr @x, ptr @slot  call void @g(ptr @slot)  %a = load ptr, ptr @slot  %b = freeze ptr "
     "@x"},
    {"an update of a callee's copy", MAY,
     "define internal void @g(ptr byval(ptr) %p) { store ptr @y, ptr %p  ret void }",
     "store ptr @x, ptr @slot  call void @g(ptr byval(ptr) @slot)  %a = load ptr, ptr @slot "
     "%b = freeze ptr @x"},
    {"an update that unwinding skips", MAY,
     "define internal void @g() { call ptr @outside(ptr null)  store ptr @y, ptr @slot  ret void }",
     "store ptr @x, ptr @slot  %b = freeze ptr @x  invoke void @g() to label %end unwind label "
     "%pad "
     "pad: landingpad {ptr, i32} cleanup  %a = load ptr, ptr @slot  br label %end  end:"},
    {"a strong update in the only caller", FLOW, READER, CALLS_READER},
    {"an update of the next field, in a callee", MAY,
     "define internal void @g(ptr %p) { store ptr @y, ptr %p  ret void }",
     "store ptr @x, ptr @slot  call void @g(ptr getelementptr (i8, ptr @slot, i64 8)) "
     "%a = load ptr, ptr @slot  %b = freeze ptr @x"},
    {"an update of the previous field, in the caller", MAY, READER,
     "%p = getelementptr i8, ptr @slot, i64 8  store ptr @x, ptr %p  store ptr @y, ptr @slot "
     "call void @get(ptr %p)  %b = freeze ptr @x"},
    {"a caller through a pointer", MAY, READER,
     CALLS_READER "store ptr @x, ptr @slot  %g = freeze ptr @get  call void %g(ptr @slot)"},
    {"a caller outside", MAY, "define void @get() { %a = load ptr, ptr @slot  ret void }",
     "store ptr @y, ptr @slot  call void @get()  store ptr @x, ptr @slot  %b = freeze ptr @x"},
    {"a callback", MAY, SETS_X, OVERWRITE("call ptr @outside(ptr @set)")},
    {"another thread, after a fence", MAY, "", OVERWRITE("fence acquire")},
    {"another thread, after a flag", MAY, "",
     OVERWRITE("load atomic i8, ptr %unknown acquire, align 1")},
    {"a signal handler, after a flag", MAY, "", OVERWRITE("load volatile i8, ptr %unknown")},
    {"an atomic load of the slot", MAY, "",
     "store ptr @x, ptr @slot  store ptr @y, ptr @slot "
     "%a = load atomic ptr, ptr @slot monotonic, align 8  %b = freeze ptr @x"},
    {"a second return from setjmp", MAY,
     "declare i32 @setjmp(ptr) returns_twice nocallback nosync memory(argmem: write)",
     OVERWRITE("call i32 @setjmp(ptr %unknown)") " store ptr @x, ptr @slot"},
};

START_TEST(the_first_stage_that_can_separates_two_pointers)
{
    struct rig rig = rig_solve(rig_parse(pairs[_i].globals, pairs[_i].body), EVERY_STAGE);
    enum points_stage stage = rig_separate(rig, "a", "b");
    ck_assert_msg(stage == pairs[_i].stage, "%s: stage %d", pairs[_i].name, stage);
    rig_close(rig);
}
END_TEST

enum {
    READS = CAIF_MOD_REF_READ,
    WRITES = CAIF_MOD_REF_WRITE,
    RETURNS = 4,
    ALONE = 8, /* It does not synchronize. */
    HARMLESS = RETURNS | ALONE,
    ANYTHING = READS | WRITES,
};

#define CALLEE(body) "define i8 @g(ptr %p, i1 %c) { entry:\n" body "\nret i8 0 }\n"
#define LOOP(body, hint) \
    "br label %loop  loop:\n" body "\nbr i1 %c, label %loop, label %end" hint " end:"
#define PROGRESS ", !llvm.loop !0"
#define HINTS "!0 = distinct !{!0, !1}  !1 = !{!\"llvm.loop.mustprogress\"}\n"
#define QUIET " nounwind willreturn nosync"

/* A function that @g may call, and the neighbours of its parameter. */
#define HELPER(name, body) "define void @" name "(ptr %p) { " body " ret void }\n"
#define PRIVATE_HELPER(name, body) "define internal void @" name "(ptr %p) { " body " ret void }\n"
#define NEXT_WORD "%q = getelementptr i8, ptr %p, i64 8 "
#define PREVIOUS_WORD "%q = getelementptr i8, ptr %p, i64 -8 "

/* What `@g(second word of @x)` does to that word. Another caller passes its neighbour. */
static const struct {
    const char *name;
    unsigned expected;
    const char *globals;
} calls[] = {
    {"another variable", HARMLESS, CALLEE("store i64 0, ptr @y")},
    {"another field", HARMLESS, CALLEE("store i64 0, ptr @x")},
    {"a wider store", HARMLESS | WRITES, CALLEE("store i128 0, ptr @x")},
    {"a read of the argument", HARMLESS | READS, CALLEE("load i8, ptr %p")},
    {"a write beside the argument", HARMLESS, CALLEE(NEXT_WORD "store i64 0, ptr %q")},
    {"a write two calls down", HARMLESS | WRITES,
     CALLEE(PREVIOUS_WORD "call void @h(ptr %q)") HELPER("h", NEXT_WORD "store i8 0, ptr %q")},
    {"a write by one of two callees", HARMLESS | WRITES,
     CALLEE("%q = select i1 %c, ptr @h, ptr @i  call void %q(ptr %p)") HELPER("h", "")
         HELPER("i", "store i8 0, ptr %p")},
    {"a copy for a callee", HARMLESS | READS,
     CALLEE("call void @h(ptr byval(i64) %p)") "define void @h(ptr byval(i64) %p) { store i8 0, "
                                               "ptr %p  ret void }"},
    {"memset short of it", HARMLESS,
     CALLEE("call void @llvm.memset.p0.i64(ptr @x, i8 0, i64 8, i1 false)")},
    {"memset into it", HARMLESS | WRITES,
     CALLEE("call void @llvm.memset.p0.i64(ptr @x, i8 0, i64 9, i1 false)")},
    {"free, after which its bytes are reused", RETURNS | ANYTHING,
     CALLEE("call void @free(ptr @x)") "declare void @free(ptr) nounwind willreturn "
                                       "memory(argmem: readwrite, inaccessiblemem: readwrite)"},

    {"an unknown callee", ANYTHING, CALLEE("call ptr @outside(ptr null)")},
    {"a weak callee", ANYTHING, CALLEE("call void @h()") "define weak void @h() { ret void }"},
    {"a callee that may call back", HARMLESS | ANYTHING,
     CALLEE("call void @h()") "declare void @h()" QUIET},
    {"a leaf", HARMLESS, CALLEE("call void @h()") "declare void @h() nocallback" QUIET},
    {"a leaf that may lock", RETURNS,
     CALLEE("call void @h()") "declare void @h() nocallback nounwind willreturn"},
    {"a leaf that may throw", ALONE,
     CALLEE("call void @h()") "declare void @h() nocallback nosync willreturn"},
    {"a leaf that may exit or jump", ALONE,
     CALLEE("call void @h()") "declare void @h() nocallback nosync nounwind"},
    {"setjmp", ANYTHING,
     CALLEE("call void @h()") "declare void @h() returns_twice nocallback" QUIET},
    {"an atomic store", ANYTHING, CALLEE("store atomic i8 0, ptr @y release, align 1")},
    {"a volatile load", ANYTHING, CALLEE("load volatile i8, ptr @y")},
    {"a fence", ANYTHING, CALLEE("fence seq_cst")},
    {"assembly", ANYTHING, CALLEE("call void asm sideeffect \"\", \"\"() memory(none)" QUIET)},

    {"a loop that may spin", ALONE, CALLEE(LOOP("store i8 0, ptr @y", ""))},
    {"a loop that must progress", HARMLESS, CALLEE(LOOP("store i8 0, ptr @y", PROGRESS)) HINTS},
    {"one that may progress by output", ALONE,
     CALLEE(LOOP("call void @h()", PROGRESS)) HINTS "declare void @h() nocallback" QUIET},
    {"one that shares its latch with another", ALONE,
     CALLEE("br label %outer  outer: br label %loop  loop: br i1 %c, label %loop, label "
            "%outer" PROGRESS " end:") HINTS},
    {"a cycle with two entries", ALONE,
     CALLEE("br i1 %c, label %one, label %two  one: br label %two" PROGRESS
            " two: br i1 %c, label %one, label %end" PROGRESS " end:") HINTS},
    {"a function that must progress", HARMLESS,
     "define i8 @g(ptr %p, i1 %c) mustprogress { entry:" LOOP("store i8 0, ptr @y",
                                                              "") " ret i8 0 }"},
    {"recursion", ALONE, CALLEE("store i8 0, ptr @y  call i8 @g(ptr %p, i1 %c)")},
    {"recursion that walks onto it", ALONE | WRITES,
     CALLEE(PREVIOUS_WORD "call void @h(ptr %q)")
         PRIVATE_HELPER("h", "store i8 0, ptr %p " NEXT_WORD "call void @i(ptr %q)")
             PRIVATE_HELPER("i", "call void @h(ptr %p)")},
};

static unsigned describe_call(struct rig rig)
{
    points_call call = points_call_of(rig.points, ir_find(rig.module, "call"));
    return points_mod_ref(rig.points, call, rig_place(rig, "word"), 8) |
           (points_call_returns(rig.points, call) ? RETURNS : 0) |
           (points_call_is_unsynchronized(rig.points, call) ? ALONE : 0);
}

#define CALLER                                                                       \
    "%word = getelementptr i8, ptr @x, i64 8  %call = call i8 @g(ptr %word, i1 %c) " \
    "call i8 @g(ptr @x, i1 %c)\n"

START_TEST(a_call_is_summarized_with_all_that_it_calls)
{
    struct rig rig = rig_solve(rig_parse(calls[_i].globals, CALLER), EVERY_STAGE);
    unsigned found = describe_call(rig);
    ck_assert_msg(found == calls[_i].expected, "%s: %u", calls[_i].name, found);
    rig_close(rig);
}
END_TEST

START_TEST(a_call_may_write_the_copy_of_a_constant)
{
    struct rig rig =
        rig_solve(rig_parse("@k = internal constant i64 1"
                            "define internal i8 @set(ptr %p) { store i64 2, ptr %p  ret i8 0 }"
                            "define internal void @g(ptr byval(i64) %word) { "
                            "%call = call i8 @set(ptr %word)  ret void }",
                            "call void @g(ptr byval(i64) @k)"),
                  EVERY_STAGE);
    ck_assert_uint_eq(describe_call(rig), HARMLESS | WRITES);
    rig_close(rig);
}
END_TEST

START_TEST(each_later_stage_has_its_own_switch)
{
    struct points_options options = {_i & 1, _i & 2, 500};
    struct rig rig = rig_solve(rig_parse(CALLEE(""), OVERWRITE(CALLER)), options);
    ck_assert_int_eq(rig_separate(rig, "a", "b"), options.is_flow_sensitive ? FLOW : MAY);
    ck_assert_uint_eq(describe_call(rig), options.summarizes_calls ? HARMLESS : ANYTHING);
    rig_close(rig);
}
END_TEST

START_TEST(an_unknown_size_reaches_both_ways)
{
    struct rig rig = rig_solve(rig_parse("", FIELD("32")), EVERY_STAGE);
    points_place field = rig_place(rig, "b");
    ck_assert_int_eq(points_separate(rig.points, field, 1000, rig_place(rig, "x"), 8), ANDERSEN);
    ck_assert_int_eq(points_separate(rig.points, field, CAIF_SIZE_UNKNOWN, rig_place(rig, "x"), 8),
                     MAY);
    ck_assert_int_eq(points_separate(rig.points, field, CAIF_SIZE_UNKNOWN, rig_place(rig, "y"), 8),
                     ANDERSEN);
    rig_close(rig);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, the_first_stage_that_can_separates_two_pointers, pairs);
    add_table_test(tests, a_call_is_summarized_with_all_that_it_calls, calls);
    tcase_add_test(tests, a_call_may_write_the_copy_of_a_constant);
    tcase_add_loop_test(tests, each_later_stage_has_its_own_switch, 0, 4);
    tcase_add_test(tests, an_unknown_size_reaches_both_ways);
}
