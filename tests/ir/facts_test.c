/* What the IR vouches for, and each thing that takes a fact away. */
#include <stdio.h>

#include "caif/facts.h"
#include "harness/ir.h"
#include "harness/suite.h"
#include "ir/facts.h"

enum {
    ORDER = CAIF_FACT_NO_VOLATILE,
    CONVENTION = CAIF_FACT_STANDARD_CONVENTION,
    FRAME = CAIF_FACT_PRIVATE_FRAME,
    ALL = ORDER | CONVENTION | FRAME,
};

#define MEMCPY(is_volatile) \
    "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 16, i1 " is_volatile ")"

static const struct {
    const char *body;
    unsigned lost;
} bodies[] = {
    {"%x = load i64, ptr %p  store i64 %x, ptr %p", 0},
    {"%x = load volatile i64, ptr %p", ORDER},
    {"store volatile i8 0, ptr %p", ORDER},
    {"%x = load atomic i64, ptr %p monotonic, align 8", ORDER},
    {"store atomic i8 0, ptr %p unordered, align 1", ORDER},
    {"%x = atomicrmw add ptr %p, i64 1 monotonic", ORDER},
    {"fence syncscope(\"singlethread\") seq_cst", ORDER},
    {MEMCPY("false"), 0},
    {MEMCPY("true"), ORDER},
    {"call void @llvm.memset.inline.p0.i64(ptr %p, i8 0, i64 16, i1 true)", ORDER},
    {"call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 8 %p, i8 0, i64 8, i32 8)",
     ALL},
    {"%x = call i64 @llvm.smax.i64(i64 1, i64 2)", 0},
    {"call void @llvm.eh.unwind.init()", ALL},
    {"call void asm sideeffect \"\", \"\"()", ALL},
    {"call void asm sideeffect \"# caif.hold\", \"r\"(ptr %p)", 0},
    {"%x = call {i64, i64} asm \"\", \"=r,=r\"()  %y = extractvalue {i64, i64} %x, 0", 0},
    {"call void %p(ptr %p)", 0},
    {"call fastcc void %p(ptr %p, i64 0)", 0},
    {"call fastcc void %p(i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8, i8 9)", CONVENTION},
    {"%x = call fastcc [3 x i64] %p()", CONVENTION | FRAME},
    {"call preserve_mostcc void %p()", CONVENTION},
    {"call void %p(ptr nest %p)", CONVENTION},
    {"call void %p(ptr byval([4 x i64]) %p)", FRAME},
    {"%x = alloca i64", FRAME},
    {"%x = call ptr @llvm.frameaddress.p0(i32 0)", FRAME},
    {"call void @llvm.va_start.p0(ptr %p)", FRAME},
    {"%x = load <4 x i32>, ptr %p", FRAME},
    {"call void %p(i256 1)", FRAME},
};

static const struct {
    const char *head;
    const char *body;
    unsigned lost;
} functions[] = {
    {"internal fastcc void @f(i64, double)", "", 0},
    {"fastcc void @f(i128, i128, i128, i128, i128)", "", CONVENTION},
    {"preserve_mostcc void @f()", "", CONVENTION},
    {"void @f(ptr nest)", "", CONVENTION},
    {"void @f(ptr byval(i64))", "", FRAME},
    {"void @f() \"interrupt\"=\"machine\"", "", CONVENTION},
    {"void @f() minsize", "", CONVENTION},
    {"void @f() \"zero-call-used-regs\"=\"used\"", "", CONVENTION},
    {"void @f() \"target-features\"=\"+m,+reserve-x28\"", "", CONVENTION},
    {"void @f() sspstrong", "", 0},
    {"void @f() sspstrong", "%x = alloca [64 x i8]", ORDER | FRAME},
    {"void @f() sspreq", "", ALL},
    {"void @f() naked", "", ALL},
    {"void @f() noinline optnone", "", ALL},
    {"void @f() sanitize_address", "", ALL},
    {"void @f() \"patchable-function-entry\"=\"2\"", "", ALL},
    {"void @f() \"probe-stack\"=\"inline-asm\"", "", ALL},
    {"available_externally void @f()", "", ALL},
};

static unsigned lost_facts(const char *head, const char *body)
{
    LLVMModuleRef module = ir_parse_format("define %s { %s ret void }", head, body);
    struct ir_module ir = ir_module_describe(module);
    unsigned facts = facts_of(&ir, ir_find(module, "f"));
    ir_dispose(module);
    return ALL & ~facts;
}

START_TEST(an_instruction_takes_only_the_facts_that_it_refutes)
{
    ck_assert_uint_eq(lost_facts("void @f(ptr %p, ...)", bodies[_i].body), bodies[_i].lost);
}

START_TEST(so_do_a_signature_and_attributes)
{
    ck_assert_uint_eq(lost_facts(functions[_i].head, functions[_i].body), functions[_i].lost);
}

static const struct {
    const char *definition;
    const char *label;
    unsigned wanted;
    unsigned pairs;
} labels[] = {
    {"void @f", "f", ALL, 1},
    {"void @f", "f", ALL & ~ORDER, 0},
    {"void @f", "g", ALL, 0},
    {"void @\"\\01f\"", "f", ALL, 1},
    {"void @\"a b\"", "\"a b\"", ALL, 1},
    {"private void @f", "f", ALL, 0},
};

/* The first and the last load pair only if they may pass the one between. */
START_TEST(facts_reach_the_function_with_that_label)
{
    char text[256];
    int length = snprintf(text, sizeof text,
                          "\t.type %s, @function\n%s:\n\tld a2, 0(a0)\n\tld a3, 0(a1)\n"
                          "\tld a4, 8(a0)\n\ttail use\n",
                          labels[_i].label, labels[_i].label);
    LLVMModuleRef module = ir_parse_format("define %s() { ret void }", labels[_i].definition);
    caif_assembly *assembly;
    ck_assert_int_eq(caif_assembly_create(NULL, &assembly), CAIF_OK);

    caif_assembly_counts counts = {.size = sizeof counts};
    ck_assert_int_eq(caif_assembly_vouch_module(assembly, module, labels[_i].wanted), CAIF_OK);
    ck_assert_int_eq(caif_assembly_schedule(assembly, "f.s", text, (size_t)length), CAIF_OK);
    ck_assert_int_eq(caif_assembly_get_counts(assembly, &counts), CAIF_OK);
    ck_assert_uint_eq(counts.pairs_after, labels[_i].pairs);

    ck_assert_int_eq(caif_assembly_vouch_module(assembly, NULL, ALL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_assembly_vouch_module(NULL, module, ALL), CAIF_ERROR_ARGUMENT);
    caif_assembly_destroy(assembly);
    ir_dispose(module);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, an_instruction_takes_only_the_facts_that_it_refutes, bodies);
    add_table_test(tests, so_do_a_signature_and_attributes, functions);
    add_table_test(tests, facts_reach_the_function_with_that_label, labels);
}
