/* When a load is proved not to fault above its branch. Each proof stands beside its near misses. */
#include <string.h>

#include "safety_rig.h"

#define SAFE CAIF_REASON_NONE
#define FAULT CAIF_REASON_MAY_FAULT
#define FREED CAIF_REASON_MAY_BE_FREED
#define MISALIGNED CAIF_REASON_MISALIGNED

#define UNKNOWN " call void @unknown() "
#define SLOT "%slot = alloca [4 x i32] "
#define MARK(which) " call void @llvm.lifetime." which ".p0(i64 16, ptr %slot) "
#define INDEX(computation) GUARDED("", "%index = " computation LOAD_ELEMENT("i64"))
#define IN_POOL(above) GUARDED(above, LOAD_AT("@pool", 4096))
#define BOTH_SIDES(bytes) TOUCH("%p") AT("far", "%p", bytes) TOUCH("%far")

/* The place lies under a test, and the load under another. */
#define UNDER(test, below)                                  \
    test " br i1 %test, label %tested, label %end tested: " \
         "br i1 %c, label %then, label %end" PLACE "then: " below " br label %end end:"

/* The place is the head of a loop, whose body has a guarded load and then goes round or leaves. */
#define LOOP(before, start, below, step, limit)                                              \
    before " br label %head head: %index = phi i64 [" #start ", %entry], [%next, %latch] "   \
           "br i1 %c, label %then, label %latch" PLACE "then: " below " br label %latch "    \
           "latch: %next = add nsw i64 %index, " #step " %done = icmp eq i64 %next, " #limit \
           " br i1 %done, label %end, label %head end:"

#define DIAMOND(left, right, join)                                                    \
    "br i1 %c, label %left, label %right left: " left " br label %join right: " right \
    " br label %join join: " join

static const struct {
    const char *name;
    caif_reason expected;
    const char *body;
} cases[] = {
    {"any pointer", FAULT, GUARDED("", LOAD("%p"))},
    {"a field, by its type", FAULT,
     GUARDED(TOUCH("%p"), "%address = getelementptr inbounds {i32, i32}, ptr %p, i64 0, i32 1" LOAD(
                              "%address"))},

    {"a global's last element", SAFE, GUARDED("", LOAD_AT("@g", 60))},
    {"one past a global", FAULT, GUARDED("", LOAD_AT("@g", 64))},
    {"across a global's end", FAULT, GUARDED("", LOAD_AT("@g", 62))},
    {"one before a global", FAULT, GUARDED("", LOAD_AT("@g", -4))},
    {"between elements", MISALIGNED, GUARDED("", LOAD_AT("@g", 2))},
    {"a constant address", SAFE, GUARDED("", LOAD("getelementptr inbounds (i8, ptr @g, i64 8)"))},
    {"back from a constant that is poison", FAULT,
     GUARDED("", LOAD_AT("getelementptr inbounds (i8, ptr @g, i64 80)", -40))},
    {"a declaration", SAFE, GUARDED("", LOAD_AT("@declared", 12))},
    {"a declaration without a size", FAULT, GUARDED("", LOAD("@unsized"))},
    {"a linker's mark", FAULT, GUARDED("", LOAD("@__stop_hooks"))},
    {"a global that may be absent", FAULT, GUARDED("", LOAD("@optional"))},
    {"a global that may be replaced", FAULT, GUARDED("", LOAD_AT("@weak", 4))},
    {"an absolute symbol", FAULT, GUARDED("", LOAD("@absolute"))},
    {"a global in a section", FAULT, GUARDED("", LOAD("@placed"))},
    {"a global made of pages", FAULT, GUARDED("", LOAD_AT("@paged", 4096))},
    {"a long global", SAFE, IN_POOL(TOUCH("getelementptr (i8, ptr @pool, i64 8)"))},
    {"one that is compared", SAFE, IN_POOL("icmp eq ptr @pool, %p")},
    {"one rounded as a number", FAULT, IN_POOL("ptrtoint ptr @pool to i64")},
    {"one rounded from a constant address", FAULT,
     IN_POOL("and i64 ptrtoint (ptr getelementptr (i8, ptr @pool, i64 4096) to i64), -4096")},
    {"one rounded from a computed address", FAULT,
     IN_POOL("%inner = getelementptr i8, ptr @pool, i64 %i ptrtoint ptr %inner to i64")},
    {"one rounded by a mask", FAULT,
     IN_POOL("call ptr @llvm.ptrmask.p0.i64(ptr @pool, i64 -4096)")},
    {"one that a callee may round", FAULT, IN_POOL("call void @quiet(ptr @pool)")},
    {"a long slot that a callee may round", FAULT,
     GUARDED("%slot = alloca [2048 x i32] call void @quiet(ptr %slot)", LOAD_AT("%slot", 4096))},
    {"a thread's variable", SAFE,
     GUARDED("%own = call ptr @llvm.threadlocal.address.p0(ptr @local)", LOAD("%own"))},
    {"one of two globals", SAFE, GUARDED("%one = select i1 %c, ptr @g, ptr @other", LOAD("%one"))},
    {"a global or a pointer", FAULT, GUARDED("%one = select i1 %c, ptr @g, ptr %p", LOAD("%one"))},

    {"a slot", SAFE, GUARDED(SLOT UNKNOWN, LOAD_AT("%slot", 12))},
    {"one past a slot", FAULT, GUARDED(SLOT, LOAD_AT("%slot", 16))},
    {"a slot of unknown size", FAULT, GUARDED("%slot = alloca i32, i64 %n", LOAD("%slot"))},
    {"a slot that has started", SAFE, GUARDED(SLOT MARK("start"), LOAD("%slot"))},
    {"a slot yet to start", FREED, GUARDED(SLOT, MARK("start") LOAD("%slot"))},
    {"a slot that has ended", FREED,
     GUARDED(SLOT MARK("start") TOUCH("%slot") MARK("end"), LOAD("%slot"))},

    {"a dereferenceable parameter", SAFE, GUARDED("", LOAD_AT("%sure", 12))},
    {"one past it", FAULT, GUARDED("", LOAD_AT("%sure", 16))},
    {"it, after an unknown call", FREED, GUARDED(UNKNOWN, LOAD("%sure"))},
    {"it, after free", FREED, GUARDED("call void @free(ptr %q)", LOAD("%sure"))},
    {"it, after a quiet call", SAFE, GUARDED("call void @quiet(ptr %q)", LOAD("%sure"))},
    {"it, after a release", FREED,
     GUARDED("store atomic i32 0, ptr %q release, align 4", LOAD("%sure"))},
    {"it, in a loop", SAFE, LOOP("", 0, LOAD("%sure"), 1, 99)},
    {"it, in a loop that frees later", FREED, LOOP("", 0, LOAD("%sure") UNKNOWN, 1, 99)},
    {"it, of which a call may unmap half", FREED,
     GUARDED(UNKNOWN TOUCH("%sure"), LOAD_AT("%sure", 12))},
    {"one in a page, seen since a call", SAFE,
     GUARDED(UNKNOWN TOUCH("%line"), LOAD_AT("%line", 12))},
    {"it, seen only before", FREED, GUARDED(TOUCH("%line") UNKNOWN, LOAD_AT("%line", 12))},
    {"it, when another was seen", FREED, GUARDED(UNKNOWN TOUCH("%p"), LOAD_AT("%line", 12))},
    {"one without an alignment", MISALIGNED, GUARDED("", LOAD_AT("%loose", 8))},
    {"one that an access shows aligned", SAFE, GUARDED(TOUCH("%loose"), LOAD_AT("%loose", 8))},
    {"byval", SAFE, GUARDED(UNKNOWN, LOAD_AT("%copy", 12))},
    {"a dereferenceable result", SAFE, GUARDED("%got = call ptr @lookup()", LOAD("%got"))},
    {"a promise above", SAFE,
     GUARDED("%got = load ptr, ptr %sure, !dereferenceable !{i64 4}, !align !{i64 4}",
             LOAD("%got"))},
    {"a promise under the branch", FAULT,
     GUARDED("", "%got = load ptr, ptr %sure, !dereferenceable !{i64 4}, !align !{i64 4}" LOAD(
                     "%got"))},
    {"null or dereferenceable", FAULT, GUARDED("", LOAD("%maybe"))},
    {"it, once tested", SAFE, UNDER("%test = icmp ne ptr %maybe, null", LOAD("%maybe"))},
    {"it, once found null", FAULT, UNDER("%test = icmp eq ptr %maybe, null", LOAD("%maybe"))},
    {"it, above its own test", FAULT,
     "%test = icmp ne ptr %maybe, null br i1 %test, label %then, label %end then:" LOAD(
         "%maybe") "br label %end end:"},
    {"an allocation, once tested", SAFE,
     UNDER("%new = call ptr @calloc(i64 3, i64 4) %test = icmp ne ptr %new, null",
           LOAD_AT("%new", 8))},
    {"one past it", FAULT,
     UNDER("%new = call ptr @calloc(i64 3, i64 4) %test = icmp ne ptr %new, null",
           LOAD_AT("%new", 12))},

    {"any index", FAULT, INDEX("add i64 %i, 0")},
    {"a mask", SAFE, INDEX("and i64 %i, 15")},
    {"a wider mask", FAULT, INDEX("and i64 %i, 16")},
    {"a shift", SAFE, INDEX("lshr i64 %i, 60")},
    {"a signed shift", FAULT, INDEX("ashr i64 %i, 60")},
    {"a quotient", SAFE, INDEX("udiv i64 %i, u0x1000000000000000")},
    {"a larger quotient", FAULT, INDEX("udiv i64 %i, u0x0fffffffffffffff")},
    {"a remainder", SAFE, INDEX("urem i64 %i, 16")},
    {"a larger remainder", FAULT, INDEX("urem i64 %i, 17")},
    {"a signed remainder", FAULT, INDEX("srem i64 %i, 16")},
    {"a minimum", SAFE, INDEX("call i64 @llvm.umin.i64(i64 %i, i64 15)")},
    {"a signed minimum", FAULT, INDEX("call i64 @llvm.smin.i64(i64 %i, i64 15)")},
    {"a select", SAFE, INDEX("select i1 %c, i64 3, i64 15")},
    {"a byte", SAFE,
     GUARDED("",
             "%index = zext i8 %b to i64 %address = getelementptr i32, ptr @bytes, i64 %index" LOAD(
                 "%address"))},
    {"a signed byte", FAULT,
     GUARDED("", "%address = getelementptr i32, ptr @bytes, i8 %b" LOAD("%address"))},
    {"a flag", FAULT, GUARDED("", "%index = trunc nuw nsw i64 %i to i4" LOAD_ELEMENT("i4"))},
    {"a range under the branch", FAULT, INDEX("load i64, ptr %sure, !range !{i64 0, i64 4}")},
    {"an assumption under the branch", FAULT,
     GUARDED("", "%small = icmp ult i64 %i, 4 call void @llvm.assume(i1 %small) %index = add i64 "
                 "%i, 0" LOAD_ELEMENT("i64"))},
    {"an odd stride", MISALIGNED,
     GUARDED("", "%index = and i64 %i, 15 %address = getelementptr i8, ptr @g, i64 %index" LOAD(
                     "%address"))},
    {"a comparison above", SAFE,
     UNDER("%test = icmp ult i32 %k, 16", "%index = sext i32 %k to i64" LOAD_ELEMENT("i64"))},
    {"one too weak", FAULT,
     UNDER("%test = icmp ule i32 %k, 16", "%index = sext i32 %k to i64" LOAD_ELEMENT("i64"))},
    {"one that allows negatives", FAULT,
     UNDER("%test = icmp slt i32 %k, 16", "%index = sext i32 %k to i64" LOAD_ELEMENT("i64"))},
    {"two that both hold", SAFE,
     UNDER("%low = icmp sgt i32 %k, 0 %high = icmp slt i32 %k, 17 %test = select i1 %low, i1 "
           "%high, i1 false",
           "%index = add i32 %k, -1" LOAD_ELEMENT("i32"))},
    {"two of which one holds", FAULT,
     UNDER("%low = icmp sgt i32 %k, 0 %high = icmp slt i32 %k, 17 %test = or i1 %low, %high",
           "%index = add i32 %k, -1" LOAD_ELEMENT("i32"))},
    {"a comparison of a sum", SAFE,
     UNDER("%less = add i8 %b, -4 %test = icmp ult i8 %less, 12",
           "%index = zext i8 %b to i64" LOAD_ELEMENT("i64"))},
    {"a counter", SAFE, LOOP("", 0, LOAD_ELEMENT("i64"), 1, 16)},
    {"a counter that goes further", FAULT, LOOP("", 0, LOAD_ELEMENT("i64"), 1, 17)},
    {"a falling counter", SAFE, LOOP("", 15, LOAD_ELEMENT("i64"), -3, -3)},
    {"a counter that steps over its limit", FAULT, LOOP("", 0, LOAD_ELEMENT("i64"), 2, 15)},
    {"a counter that starts at its limit", FAULT, LOOP("", 0, LOAD_ELEMENT("i64"), 1, 0)},

    {"bytes just read", SAFE, GUARDED(TOUCH("%p"), LOAD("%p"))},
    {"bytes just written", SAFE, GUARDED("store i64 0, ptr %p", LOAD_AT("%p", 4))},
    {"more than was read", FAULT, GUARDED("load i16, ptr %p, align 4", LOAD("%p"))},
    {"the bytes after", FAULT, GUARDED(TOUCH("%p"), LOAD_AT("%p", 4))},
    {"the bytes before", FAULT, GUARDED(TOUCH("%p"), LOAD_AT("%p", -4))},
    {"bytes read as volatile", FAULT, GUARDED("load volatile i32, ptr %p", LOAD("%p"))},
    {"bytes given away", FAULT, GUARDED("store atomic i32 0, ptr %p release, align 4", LOAD("%p"))},
    {"bytes read and freed", FREED, GUARDED(TOUCH("%p") "call void @free(ptr %p)", LOAD("%p"))},
    {"bytes between two accesses", SAFE, GUARDED(BOTH_SIDES(24), LOAD_AT("%p", 8))},
    {"room for a guard page between", FAULT, GUARDED(BOTH_SIDES(4100), LOAD_AT("%p", 2048))},
    {"a call between the accesses", FREED,
     GUARDED(TOUCH("%p") UNKNOWN AT("far", "%p", 24) TOUCH("%far"), LOAD_AT("%p", 8))},
    {"bytes between two single bytes", MISALIGNED,
     GUARDED("load i8, ptr %p" AT("far", "%p", 24) "load i8, ptr %far", LOAD_AT("%p", 8))},
    {"bytes read before a loop that frees", FREED, LOOP(TOUCH("%p"), 0, LOAD("%p") UNKNOWN, 1, 99)},

    {"bytes between an access and one to come", SAFE,
     GUARDED(TOUCH("%p"), LOAD_AT("%p", 8)) AT("far", "%p", 24) TOUCH("%far")},
    {"the same with both on one side", FAULT,
     GUARDED(TOUCH("%p"), LOAD_AT("%p", 8)) AT("near", "%p", 4) TOUCH("%near")},
    {"the same past a call that may map", FAULT,
     GUARDED(TOUCH("%p"), LOAD_AT("%p", 8)) UNKNOWN AT("far", "%p", 24) TOUCH("%far")},
    {"a load after a join", SAFE, DIAMOND("", "", LOAD("%p"))},
    {"a load in both arms", SAFE,
     DIAMOND(LOAD_AT("%p", 8), AT("twin", "%p", 8) TOUCH("%twin"), "")},
    {"different loads in the arms", FAULT,
     DIAMOND(LOAD_AT("%p", 8), AT("twin", "%p", 4) TOUCH("%twin"), "")},
    {"a twin that is not aligned", MISALIGNED,
     DIAMOND(LOAD("%p"), "load i32, ptr %p, align 1", "")},
    {"a join after a call that may not return", FAULT,
     DIAMOND("call void @stalls()", "", LOAD("%p"))},
    {"a load after a loop that may not end", FAULT,
     "br label %spin spin: br i1 %c, label %spin, label %end end:" LOAD("%p")},
};

START_TEST(a_load_is_proved_safe_only_by_what_holds_at_the_place)
{
    struct rig rig;
    struct proof proof;
    rig_open(&rig, cases[_i].body);
    assert_reason(cases[_i].name, safety_prove(&rig.speculation, &proof).reason,
                  cases[_i].expected);
    rig_close(&rig);
}

/* Where `inbounds` fails, `%unused` is poison although it has the load's address but for a
 * constant. */
START_TEST(an_anchor_must_be_known_not_to_be_poison)
{
    struct rig rig;
    struct proof proof;
    rig_open(&rig, GUARDED(BOTH_SIDES(24) AT("unused", "%p", 4000), LOAD_AT("%p", 8)));

    rig.speculation.anchor = ir_find(rig.module, "far");
    rig.speculation.offset_bytes = -16;
    assert_reason("used", safety_prove(&rig.speculation, &proof).reason, SAFE);
    rig.speculation.offset_bytes = -12;
    assert_reason("wrong", safety_prove(&rig.speculation, &proof).reason, FAULT);
    rig.speculation.anchor = ir_find(rig.module, "unused");
    rig.speculation.offset_bytes = -3992;
    assert_reason("unused", safety_prove(&rig.speculation, &proof).reason, FAULT);
    rig_close(&rig);
}

static void promise(const struct rig *rig, const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(ir_find(rig->module, "f"), LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(LLVMGetModuleContext(rig->module), kind, 0));
}

START_TEST(a_function_that_neither_frees_nor_synchronizes_keeps_its_parameters)
{
    struct rig rig;
    struct proof proof;
    rig_open(&rig, GUARDED(UNKNOWN, LOAD("%sure")));

    promise(&rig, "nofree");
    assert_reason("nofree", safety_prove(&rig.speculation, &proof).reason, FREED);
    promise(&rig, "nosync");
    assert_reason("both", safety_prove(&rig.speculation, &proof).reason, SAFE);
    rig_close(&rig);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_function_that_neither_frees_nor_synchronizes_keeps_its_parameters);
    add_table_test(tests, a_load_is_proved_safe_only_by_what_holds_at_the_place, cases);
    tcase_add_test(tests, an_anchor_must_be_known_not_to_be_poison);
}
