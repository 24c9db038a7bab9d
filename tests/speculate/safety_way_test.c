/* What a load may cross on its way up, what may move with it, and what it loses by moving. */
#include <llvm/Config/llvm-config.h>
#include <string.h>

#include "ir/edit.h"
#include "safety_rig.h"

#define CLEAR CAIF_REASON_NONE
#define CHANGES CAIF_REASON_MAY_CHANGE

#define ACROSS(instruction) GUARDED("", instruction LOAD("%p"))
#define SCOPED_STORE " store i32 0, ptr %q, !noalias !2 "
#define SCOPED_LOAD LOAD("%p") ", !alias.scope !2 "

/* The load is in a loop that the place is not in. */
#define IN_LOOP(body) "br label %loop loop: " body " br i1 %c, label %loop, label %end end:"

static const struct {
    const char *name;
    caif_reason expected;
    const char *body;
} ways[] = {
    {"a load", CLEAR, ACROSS(TOUCH("%q"))},
    {"a store that may alias", CHANGES, ACROSS("store i32 0, ptr %q")},
    {"a store to another object", CLEAR, ACROSS("store i32 0, ptr %r")},
    {"a store beside it", CLEAR, ACROSS(AT("next", "%p", 4) "store i32 0, ptr %next")},
    {"a store of another type", CLEAR,
     GUARDED("", "store float 0.0, ptr %q, !tbaa !{!5, !5, i64 0}" LOAD(
                     "%p") ", !tbaa !{!4, !4, i64 0}")},
    {"a store after it", CLEAR, GUARDED("", LOAD("%p") "store i32 0, ptr %p")},
    {"a store at the place", CHANGES, GUARDED("store i32 0, ptr %q" PLACE, LOAD("%p"))},
    {"a store above the place", CLEAR, GUARDED("store i32 0, ptr %q", LOAD("%p"))},
    {"a store on one path", CHANGES, GUARDED("", "store i32 0, ptr %q") LOAD("%p")},
    {"a store on no path", CLEAR,
     "br i1 %c, label %then, label %end then:" LOAD("%p") "ret void end: store i32 0, ptr %p"},
    {"a store after it, in a loop", CHANGES, IN_LOOP(LOAD("%p") "store i32 0, ptr %q")},
    {"a store in another scope", CLEAR, GUARDED("", SCOPED_STORE SCOPED_LOAD)},
    {"the same in a loop", CHANGES, IN_LOOP(SCOPED_LOAD SCOPED_STORE)},
    {"the same before the scope", CHANGES,
     GUARDED("", SCOPED_STORE
             "call void @llvm.experimental.noalias.scope.decl(metadata !2)" SCOPED_LOAD)},
    {"a fence", CAIF_REASON_ATOMIC, ACROSS("fence acquire")},
    {"a relaxed load", CAIF_REASON_ATOMIC, ACROSS("load atomic i32, ptr %r monotonic, align 4")},
    {"a volatile load", CAIF_REASON_VOLATILE, ACROSS("load volatile i32, ptr %r")},
    {"a volatile fill", CAIF_REASON_VOLATILE,
     ACROSS("call void @llvm.memset.p0.i64(ptr %r, i8 0, i64 4, i1 true)")},
    {"assembly", CAIF_REASON_BARRIER, ACROSS("call void asm \"\", \"\"() memory(none)")},
    {"an unknown call", CAIF_REASON_SYNCHRONIZES, ACROSS("call void @unknown()")},
    {"free", CAIF_REASON_MAY_BE_FREED, ACROSS("call void @free(ptr %r)")},
    {"a call that writes elsewhere", CLEAR, ACROSS("call void @quiet(ptr %r)")},
    {"a call that may write it", CHANGES, ACROSS("call void @quiet(ptr %q)")},
    {"the start of its slot", CAIF_REASON_MAY_BE_FREED,
     GUARDED("%slot = alloca i32",
             "call void @llvm.lifetime.start.p0(i64 4, ptr %slot)" LOAD("%slot"))},
    {"the start of another", CLEAR,
     GUARDED("%slot = alloca i32",
             "call void @llvm.lifetime.start.p0(i64 4, ptr %slot)" LOAD("%p"))},
};

START_TEST(a_load_crosses_only_what_cannot_change_its_value)
{
    struct rig rig;
    rig_open(&rig, ways[_i].body);
    assert_reason(ways[_i].name, safety_check_way(&rig.speculation).reason, ways[_i].expected);
    rig_close(&rig);
}

static const struct {
    bool may_compute;
    const char *body;
} computations[] = {
    {true, "%subject = udiv i64 %i, 3"},
    {false, "%subject = udiv i64 %i, %n"},
    {false, "%subject = urem i64 %i, 0"},
    {false, "%subject = sdiv i64 %i, -1"},
    {true, "%subject = call i64 @llvm.umin.i64(i64 %i, i64 %n)"},
    {false, "%subject = call i64 %q() nounwind willreturn memory(none)"},
    {false, "%subject = call ptr @llvm.threadlocal.address.p0(ptr @local)"},
    {true, "%subject = fadd float 1.0, 2.0"},
    {false, "%subject = fadd nnan float 1.0, 2.0"},
    {false, "%subject = alloca i32"},
};

START_TEST(only_what_is_defined_for_all_operands_joins_a_chain)
{
    LLVMModuleRef module = rig_parse(computations[_i].body);
    struct ir_module ir = ir_module_describe(module);
    ck_assert_msg(safety_may_compute(&ir, ir_find(module, "subject")) ==
                      computations[_i].may_compute,
                  "%s", computations[_i].body);
    ir_dispose(module);
}

static const struct {
    const char *attribute;
    const char *load;
    caif_reason expected;
} refusals[] = {
    {"nounwind", "i32, ptr null", CAIF_REASON_NONE},
    {"sanitize_address", "i32, ptr null", CAIF_REASON_SANITIZED},
    {"sanitize_thread", "i32, ptr null", CAIF_REASON_SANITIZED},
    {"speculative_load_hardening", "i32, ptr null", CAIF_REASON_SANITIZED},
    {"nounwind", "volatile i32, ptr null", CAIF_REASON_VOLATILE},
    {"nounwind", "atomic i32, ptr null unordered, align 4", CAIF_REASON_ATOMIC},
    {"nounwind", "i32, ptr addrspace(1) null", CAIF_REASON_ADDRESS_SPACE},
    {"nounwind", "<vscale x 2 x i32>, ptr null", CAIF_REASON_TYPE},
};

START_TEST(some_functions_and_loads_are_left_alone)
{
    LLVMModuleRef module = ir_parse_format("define void @f() %s { %%load = load %s ret void }",
                                           refusals[_i].attribute, refusals[_i].load);
    struct ir_module ir = ir_module_describe(module);
    caif_reason reason = safety_function_refusal(&ir, ir_find(module, "f"));
    reason = reason ? reason : safety_load_refusal(&ir, ir_find(module, "load"));
    assert_reason(refusals[_i].load, reason, refusals[_i].expected);
    ir_dispose(module);
}

/* What the function must hold after the move, and what it must not. */
static const struct {
    const char *body;
    const char *present;
    const char *absent[10];
} rewrites[] = {
    {GUARDED("", "%small = trunc nuw i64 %n to i32 %sum = add nuw nsw i32 %small, 1 "
                 "%half = lshr exact i32 %sum, 29 %odd = or disjoint i32 %half, 1 "
                 "%wide = zext nneg i32 %odd to i64 %index = call noundef range(i64 0, 4) i64 "
                 "@llvm.umin.i64(i64 noundef %wide, i64 9)" LOAD_ELEMENT("i64")),
     "call i64 @llvm.umin.i64(i64 %wide, i64 9)",
     {"nuw", "nsw", "exact", "disjoint", "nneg", "inbounds", "range"}},
#if LLVM_VERSION_MAJOR >= 21
    {GUARDED("", "%less = icmp samesign ult i64 %n, 9 %index = zext i1 %less to i64" LOAD_ELEMENT(
                     "i64")),
     "icmp ult i64",
     {"samesign"}},
#endif
    {GUARDED("", "%load = load ptr, ptr %sure, align 16, !nonnull !{}, !noundef !{}, "
                 "!align !{i64 8}, !dereferenceable !{i64 8}, !invariant.load !{}, "
                 "!tbaa !{!4, !4, i64 0}, !alias.scope !2, !noalias !2, !caif.points !{i32 1}"),
     "%load = load ptr, ptr %sure, align 8\n",
     {"!"}},

    /* An index that may be poison is frozen below its mask, also where that stands above the place.
     */
    {GUARDED("%index = and i64 %i, 15", LOAD_ELEMENT("i64")),
     "freeze i64 %i\n  %index = and i64 %0, 15",
     {"inbounds"}},
    {GUARDED("%low = and i64 %n, 7 %index = sub nuw i64 %low, -1", LOAD_ELEMENT("i64")),
     "sub i64",
     {"freeze"}},
    {"%test = icmp ne i64 %i, 0 br i1 %test, label %then, label %end then: %index = and i64 %i, "
     "15" LOAD_ELEMENT("i64") "br label %end end:",
     "and i64 %i, 15",
     {"freeze"}},

    /* Without its flag, `%k + 1` might wrap. So the address comes from those that were used. */
    {GUARDED("%row = getelementptr i32, ptr %p, i32 %k" TOUCH("%row") AT("far", "%row", 8)
                 TOUCH("%far"),
             "%next = add nsw i32 %k, 1 %address = getelementptr i32, ptr %p, i32 %next" LOAD(
                 "%address")),
     "getelementptr i8, ptr %row, i64 4",
     {"ptr %address"}},
};

static void move(struct rig *rig, const struct proof *proof)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(rig->module));
    for (size_t index = 0; index < rig->speculation.chain_count; index++) {
        edit_move_before(builder, rig->chain[index], rig->speculation.place);
    }
    edit_move_before(builder, rig->speculation.load, rig->speculation.place);
    safety_secure(&rig->speculation, proof, builder);
    LLVMDisposeBuilder(builder);
    ir_verify(rig->module);
}

START_TEST(a_moved_load_keeps_nothing_that_held_only_under_its_branch)
{
    struct rig rig;
    struct proof proof;
    rig_open(&rig, rewrites[_i].body);
    assert_reason(rewrites[_i].present, safety_prove(&rig.speculation, &proof).reason, CLEAR);
    move(&rig, &proof);

    char *text = LLVMPrintValueToString(ir_find(rig.module, "f"));
    ck_assert_msg(strstr(text, rewrites[_i].present), "%s", text);
    for (const char *const *word = rewrites[_i].absent; *word; word++) {
        ck_assert_msg(!strstr(text, *word), "%s in %s", *word, text);
    }
    LLVMDisposeMessage(text);
    rig_close(&rig);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_load_crosses_only_what_cannot_change_its_value, ways);
    add_table_test(tests, only_what_is_defined_for_all_operands_joins_a_chain, computations);
    add_table_test(tests, some_functions_and_loads_are_left_alone, refusals);
    add_table_test(tests, a_moved_load_keeps_nothing_that_held_only_under_its_branch, rewrites);
}
