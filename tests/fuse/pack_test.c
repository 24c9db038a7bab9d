/* What packed pairs look like, and which pairs are only clustered or left alone. */
#include <stdio.h>

#include "outcome.h"

#define LOAD_TWO(type, offset, rest)                                                      \
    "%a = load " type ", ptr %p " rest " %t = getelementptr i8, ptr %p, i64 " #offset " " \
    "%b = load " type ", ptr %t " rest " "
#define USE(type) "call void (...) @use(" type " %a, " type " %b)"
#define EXTEND(how, type)                                               \
    "%x = " how " " type " %a to i64  %y = " how " " type " %b to i64 " \
    "call void (...) @use(i64 %x, i64 %y)"
#define WORDS_AT(first, second)                                            \
    "%h = getelementptr i8, ptr %p, i64 " #first " %a = load i64, ptr %h " \
    "%t = getelementptr i8, ptr %p, i64 " #second " %b = load i64, ptr %t " USE("i64")

static LLVMModuleRef parse(const char *header, const char *attributes, const char *body)
{
    return ir_parse_format("%s @g = global [4 x i64] zeroinitializer  declare void @use(...) "
                           "define void @f(ptr %%p, ptr addrspace(1) %%far, i64 %%i, double %%d) "
                           "%s { %s ret void }",
                           header, attributes, body);
}

static const struct {
    const char *body;
    const char *expected;
} packed[] = {
    {LOAD_TWO("i64", 8, "") USE("i64"),
     "asm \"ld $0, $3+$2 # caif.pair\\0Ald $1, $4+$2\", \"=&r,=r,*A,i,i\"(ptr "},
    {LOAD_TWO("i64", 8, "") USE("i64"), "%p, i64 0, i64 8)"},
    {LOAD_TWO("i64", 8, "") USE("i64"), "nounwind willreturn memory(argmem: read)"},
    {LOAD_TWO("float", 4, "") USE("float"), "flw $1, $4+$2\", \"=&f,=f,*A,i,i\""},
    {LOAD_TWO("i8", 1, "") EXTEND("sext", "i8"), "\"lb $0"},
    {LOAD_TWO("i8", 1, "") EXTEND("zext", "i8"), "\"lbu $0"},
    {LOAD_TWO("i16", 2, "") EXTEND("sext", "i16"), "\"lh $0"},
    {LOAD_TWO("i32", 4, "") EXTEND("zext", "i32"), "\"lwu $0"},
    {LOAD_TWO("i32", 4, "") EXTEND("sext", "i32"), "%x = extractvalue"},
    /* The last offsets that fit in 12 bits, and the first that do not. */
    {WORDS_AT(2032, 2040), "%p, i64 2032, i64 2040)"},
    {WORDS_AT(2040, 2048), "%h, i64 0, i64 8)"},
    {WORDS_AT(-2040, -2048), "%p, i64 -2040, i64 -2048)"},
    {WORDS_AT(-2048, -2056), "%h, i64 0, i64 -8)"},
    {"store double %d, ptr %p  %t = getelementptr i8, ptr %p, i64 56  store i64 %i, ptr %t",
     "asm \"fsd ${1:z}, $3+$0 # caif.pair\\0Asd ${2:z}, $4+$0\", \"=*A,f,r,i,i\""},
    {"store double 0.0, ptr %p  %t = getelementptr i8, ptr %p, i64 8  store double 2.0, ptr %t",
     "\"=*A,J,r,i,i\"(ptr "},
    {"store double 0.0, ptr %p  %t = getelementptr i8, ptr %p, i64 8  store double 2.0, ptr %t",
     "%p, i64 0, i64 4611686018427387904,"},
    {"store i64 %i, ptr %p  %t = getelementptr i8, ptr %p, i64 8  store i64 %i, ptr %t",
     "memory(argmem: write)"},
    /* A dead load and a repeated one take nobody's partner. */
    {"%e = getelementptr i8, ptr %p, i64 16  %dead = load i64, ptr %e " LOAD_TWO("i64", 8, "")
         USE("i64"),
     "%p, i64 0, i64 8)"},
    {"%c = load i64, ptr %p " LOAD_TWO("i64", 8, "") "call void (...) @use(i64 %c) " USE("i64"),
     "@use(i64 %c, i64 %b)"},
};

START_TEST(a_pair_becomes_one_pseudo_instruction)
{
    struct outcome outcome = optimize(parse("", WITH_FD, packed[_i].body), NULL, NULL);
    ck_assert_uint_eq(outcome.counts.pairs_packed, 1);
    assert_contains(outcome.after, packed[_i].expected);
    assert_lacks(outcome.after, " load ");
    assert_lacks(outcome.after, " store ");
    outcome_release(&outcome);
}

START_TEST(pairs_along_one_array_share_a_base_register)
{
    static const char body[] =
        "%j = add i64 %i, 1  %k = add i64 %i, 2  %l = add i64 %i, 3 "
        "%pi = getelementptr i64, ptr %p, i64 %i  %pj = getelementptr i64, ptr %p, i64 %j "
        "%pk = getelementptr i64, ptr %p, i64 %k  %pl = getelementptr i64, ptr %p, i64 %l "
        "store i64 %i, ptr %pi  store i64 %i, ptr %pj "
        "store i64 %i, ptr %pk  store i64 %i, ptr %pl";
    struct outcome outcome = optimize(parse("", "", body), NULL, NULL);
    assert_contains(outcome.after, "%pi, i64 %i, i64 %i, i64 0, i64 8)");
    assert_contains(outcome.after, "%pi, i64 %i, i64 %i, i64 16, i64 24)");
    outcome_release(&outcome);
}

static const char *const needed_twice[] = {
    "%a = load i64, ptr %p  %q = inttoptr i64 %i to ptr  store i64 0, ptr %q "
    "%b = load i64, ptr %p " USE("i64"),
    "%a = load i64, ptr %p, !range !{i64 0, i64 2}  %b = load i64, ptr %p " USE("i64"),
    "%a = load i64, ptr %p  %b = load volatile i64, ptr %p " USE("i64"),
};

START_TEST(a_load_that_may_give_another_value_is_no_repeat)
{
    struct outcome outcome = optimize(parse("", "", needed_twice[_i]), NULL, NULL);
    ck_assert_str_eq(outcome.after, outcome.before);
    outcome_release(&outcome);
}

#define RV32 "target datalayout = \"e-p:32:32-i64:64\" target triple = \"riscv32-unknown-elf\""
#define X86 "target datalayout = \"e-i64:64\" target triple = \"x86_64-linux-gnu\""
#define WORDS LOAD_TWO("i64", 8, "") USE("i64")

static const struct {
    const char *header;
    const char *attributes;
    const char *body;
    const char *reason;
    uint64_t clustered;
} unpackable[] = {
    {RV32, "", LOAD_TWO("i32", 4, "") USE("i32"), "'not-rv64'", 1},
    {"target datalayout = \"e-i64:64\"", "", WORDS, "'not-rv64'", 1},
    {X86, "", WORDS, "'target'", 0},
    {"", "noinline optnone", WORDS, "'optnone'", 0},
    {"", "sanitize_address", WORDS, "'sanitized'", 1},
    {"", "sanitize_thread", WORDS, "'sanitized'", 1},
    {"", "", LOAD_TWO("float", 4, "") USE("float"), "'type'", 1},
    {"", "\"target-features\"=\"+f\"", LOAD_TWO("double", 8, "") USE("double"), "'type'", 1},
    {"", "\"target-features\"=\"+f,+d,-f\"", LOAD_TWO("double", 8, "") USE("double"), "'type'", 1},
    {"", "\"target-features\"=\"+zfinx\"", LOAD_TWO("float", 4, "") USE("float"), "'type'", 1},
    {"", WITH_FD, LOAD_TWO("half", 2, "") USE("half"), "'type'", 1},
    {"", "", LOAD_TWO("i1", 1, "") USE("i1"), "'type'", 1},
    {"", "", LOAD_TWO("i64", 8, ", align 4") USE("i64"), "'misaligned'", 0},
    {"", "\"target-features\"=\"+unaligned-scalar-mem\"",
     LOAD_TWO("i64", 8, ", align 4") USE("i64"), "'misaligned'", 1},
    {"", "",
     "%a = load i64, ptr addrspace(1) %far  %t = getelementptr i8, ptr addrspace(1) %far, i64 8 "
     "%b = load i64, ptr addrspace(1) %t " USE("i64"),
     "'address-space'", 1},
};

START_TEST(what_cannot_be_packed_is_not_even_on_demand)
{
    LLVMModuleRef module =
        parse(unpackable[_i].header, unpackable[_i].attributes, unpackable[_i].body);
    struct outcome outcome = optimize(module, "pack", "always");
    assert_lacks(outcome.after, " asm ");
    ck_assert_uint_eq(outcome.counts.pairs_clustered, unpackable[_i].clustered);
    ck_assert(unpackable[_i].clustered || strcmp(outcome.after, outcome.before) == 0);
    assert_contains(outcome.remarks, unpackable[_i].reason);
    outcome_release(&outcome);
}

/* IR from MLIR names no features, and takes those of the command line. */
START_TEST(the_abi_vouches_for_floats_only_where_a_function_names_no_features)
{
    static const char abi[] =
        "!llvm.module.flags = !{!0}  !0 = !{i32 1, !\"target-abi\", !\"lp64d\"}";
    static const char floats[] = LOAD_TWO("float", 4, "") USE("float");

    struct outcome outcome = optimize(parse(abi, "", floats), NULL, NULL);
    ck_assert_uint_eq(outcome.counts.pairs_packed, 1);
    outcome_release(&outcome);

    outcome = optimize(parse(abi, "\"target-features\"=\"+m\"", floats), NULL, NULL);
    ck_assert_uint_eq(outcome.counts.pairs_packed, 0);
    outcome_release(&outcome);
}

static const char *const costly[] = {
    "%a = load i64, ptr @g  %b = load i64, ptr getelementptr (i8, ptr @g, i64 8) " USE("i64"),
    "%s = alloca [2 x i64]  %t = getelementptr i8, ptr %s, i64 8 "
    "store i64 %i, ptr %s  store i64 %i, ptr %t  call void (...) @use(ptr %s)",
    LOAD_TWO("i32", 4, "") "%c = icmp slt i32 %a, %b  call void (...) @use(i1 %c)",
    "store i32 0, ptr %p, align 8  %t = getelementptr i8, ptr %p, i64 4  store i32 0, ptr %t",
};

START_TEST(a_pair_that_would_cost_an_instruction_is_packed_only_on_demand)
{
    struct outcome outcome = optimize(parse("", "", costly[_i]), NULL, NULL);
    ck_assert_uint_eq(outcome.counts.pairs_clustered, 1);
    assert_contains(outcome.remarks, "'packing-costs'");
    outcome_release(&outcome);

    outcome = optimize(parse("", "", costly[_i]), "pack", "always");
    ck_assert_uint_eq(outcome.counts.pairs_packed, 1);
    outcome_release(&outcome);
}

START_TEST(nothing_is_packed_where_registers_run_out)
{
    char body[4096] = "";
    char arguments[512] = "";
    for (int index = 0; index < 32; index++) {
        size_t length = strlen(body);
        (void)snprintf(body + length, sizeof body - length,
                       "%%p%d = getelementptr i64, ptr %%p, i64 %d  %%v%d = load i64, ptr %%p%d ",
                       index, index, index, index);
        length = strlen(arguments);
        (void)snprintf(arguments + length, sizeof arguments - length, ", i64 %%v%d", index);
    }
    size_t length = strlen(body);
    (void)snprintf(body + length, sizeof body - length, "call void (...) @use(%s)", arguments + 1);

    struct outcome outcome = optimize(parse("", "", body), NULL, NULL);
    ck_assert_uint_eq(outcome.counts.pairs_clustered, 16);
    assert_contains(outcome.remarks, "'register-pressure'");
    outcome_release(&outcome);
}

static const struct {
    const char *rules;
    const char *body;
    uint64_t pairs;
} spans[] = {
    {"cons-sbr", WORDS_AT(0, 8), 1},    {"cons-sbr", WORDS_AT(8, 0), 1},
    {"cons-sbr", WORDS_AT(0, 16), 0},   {"cons-sbr64", WORDS_AT(0, 56), 1},
    {"cons-sbr64", WORDS_AT(56, 0), 1}, {"cons-sbr64", WORDS_AT(0, 64), 0},
};

START_TEST(the_rules_decide_how_far_apart_a_pair_may_lie)
{
    struct outcome outcome = optimize(parse("", "", spans[_i].body), "rules", spans[_i].rules);
    ck_assert_uint_eq(outcome.counts.pairs_packed, spans[_i].pairs);
    outcome_release(&outcome);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_pair_becomes_one_pseudo_instruction, packed);
    tcase_add_test(tests, pairs_along_one_array_share_a_base_register);
    add_table_test(tests, a_load_that_may_give_another_value_is_no_repeat, needed_twice);
    add_table_test(tests, what_cannot_be_packed_is_not_even_on_demand, unpackable);
    add_table_test(tests, a_pair_that_would_cost_an_instruction_is_packed_only_on_demand, costly);
    tcase_add_test(tests, nothing_is_packed_where_registers_run_out);
    tcase_add_test(tests, the_abi_vouches_for_floats_only_where_a_function_names_no_features);
    add_table_test(tests, the_rules_decide_how_far_apart_a_pair_may_lie, spans);
}
