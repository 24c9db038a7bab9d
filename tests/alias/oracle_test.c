/* Which analysis an answer names, and how a caller's oracle is asked. */
#include <caif/caif.h>

#include "harness/prelude.h"
#include "harness/suite.h"

#define ACCESSES(first, second) "%first = load i32, ptr " first " %second = load i32, ptr " second

static const struct {
    const char *source;
    const char *body;
} cases[] = {
    {"none", ACCESSES("%p", "%q")},
    {"offsets", ACCESSES("%p", "%p")},
    {"offsets", "%x = getelementptr i8, ptr %p, i64 4 " ACCESSES("%p", "%x")},
    {"none", "%x = getelementptr i8, ptr %p, i64 3 " ACCESSES("%p", "%x")},
    {"objects", "%x = alloca i32 " ACCESSES("%x", "%p")},
    {"captures", "%x = alloca i32 %y = load ptr, ptr %p " ACCESSES("%x", "%y")},
    {"noalias", ACCESSES("%p", "%r")},
    {"noalias", "%x = alloca i32 %y = select i1 true, ptr %r, ptr %x " ACCESSES("%y", "%p")},
    {"scopes", ACCESSES("%p, !alias.scope !{!1}", "%q, !noalias !{!1}")},
    {"types", ACCESSES("%p" TBAA_INT, "%q" TBAA_FLOAT)},
};

static caif_alias_result query(caif_alias *alias, LLVMModuleRef module)
{
    caif_alias_result result;
    ck_assert_int_eq(
        caif_alias_query(alias, ir_find(module, "first"), ir_find(module, "second"), &result),
        CAIF_OK);
    return result;
}

START_TEST(an_answer_names_its_analysis)
{
    LLVMModuleRef module = parse_body(cases[_i].body);
    caif_alias *alias;
    ck_assert_int_eq(caif_alias_create(module, NULL, &alias), CAIF_OK);
    query(alias, module);
    ck_assert_str_eq(caif_analysis_name(caif_alias_source(alias)), cases[_i].source);

    caif_alias_result result;
    ck_assert_int_eq(caif_alias_query(alias, NULL, NULL, &result), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_alias_source(alias), CAIF_ANALYSIS_NONE);
    caif_alias_destroy(alias);
    ir_dispose(module);
}

struct script {
    int answer;
    unsigned questions;
};

static caif_alias_result recite_alias(void *context, const caif_location *first,
                                      const caif_location *second)
{
    struct script *script = context;
    ck_assert_uint_eq(first->size_bytes, 4);
    ck_assert_ptr_eq(second->pointer, LLVMGetOperand(second->instruction, 0));
    script->questions++;
    return (caif_alias_result)script->answer;
}

static caif_mod_ref recite_mod_ref(void *context, LLVMValueRef call, const caif_location *location)
{
    const struct script *script = context;
    ck_assert(LLVMIsACallInst(call) && LLVMIsALoadInst(location->instruction));
    return (caif_mod_ref)script->answer;
}

static caif_alias *create_with(LLVMModuleRef module, const caif_oracle *oracle)
{
    caif_options *options;
    caif_alias *alias;
    ck_assert_int_eq(caif_options_create(&options), CAIF_OK);
    ck_assert_int_eq(caif_options_set_oracle(options, &(caif_oracle){0}), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_options_set_oracle(options, oracle), CAIF_OK);
    ck_assert_int_eq(caif_alias_create(module, options, &alias), CAIF_OK);
    caif_options_destroy(options);
    return alias;
}

/* Only in the first case is nothing known. In the fourth, the accesses visibly overlap. */
START_TEST(an_oracle_is_asked_only_what_is_undecided)
{
    struct script script = {.answer = CAIF_ALIAS_NO};
    caif_oracle oracle = {.size = sizeof oracle, .context = &script, .alias = recite_alias};
    LLVMModuleRef module = parse_body(cases[_i].body);
    caif_alias *alias = create_with(module, &oracle);

    query(alias, module);
    ck_assert_uint_eq(script.questions, _i == 0);
    ck_assert_str_eq(caif_analysis_name(caif_alias_source(alias)),
                     _i == 0 ? "oracle" : cases[_i].source);
    caif_alias_destroy(alias);
    ir_dispose(module);
}

START_TEST(what_holds_across_iterations_holds_within_one_and_junk_means_may)
{
    struct script script = {.answer = CAIF_ALIAS_NO};
    caif_oracle oracle = {
        .size = sizeof oracle, .context = &script, .alias_across_iterations = recite_alias};
    LLVMModuleRef module = parse_body(cases[0].body);
    caif_alias *alias = create_with(module, &oracle);

    ck_assert_int_eq(query(alias, module), CAIF_ALIAS_NO);
    oracle.alias = recite_alias;
    script.answer = -1;
    ck_assert_int_eq(query(alias, module), CAIF_ALIAS_MAY);
    caif_alias_destroy(alias);
    ir_dispose(module);
}

static const struct {
    int answer;
    caif_mod_ref expected;
    caif_analysis source;
} answers[] = {
    {CAIF_MOD_REF_BOTH, CAIF_MOD_REF_READ, CAIF_ANALYSIS_EFFECTS},
    {CAIF_MOD_REF_WRITE, CAIF_MOD_REF_NONE, CAIF_ANALYSIS_ORACLE},
    {4, CAIF_MOD_REF_READ, CAIF_ANALYSIS_EFFECTS},
};

START_TEST(an_oracle_can_only_narrow_what_a_call_does)
{
    struct script script = {.answer = answers[_i].answer};
    caif_oracle oracle = {.size = sizeof oracle, .context = &script, .mod_ref = recite_mod_ref};
    LLVMModuleRef module = parse_body("%call = call i32 (...) @reads() %x = load i32, ptr %p");
    caif_alias *alias = create_with(module, &oracle);

    caif_mod_ref effect;
    ck_assert_int_eq(
        caif_alias_mod_ref(alias, ir_find(module, "call"), ir_find(module, "x"), &effect), CAIF_OK);
    ck_assert_int_eq(effect, answers[_i].expected);
    ck_assert_int_eq(caif_alias_source(alias), answers[_i].source);
    caif_alias_destroy(alias);
    ir_dispose(module);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, an_answer_names_its_analysis, cases);
    add_table_test(tests, an_oracle_is_asked_only_what_is_undecided, cases);
    tcase_add_test(tests, what_holds_across_iterations_holds_within_one_and_junk_means_may);
    add_table_test(tests, an_oracle_can_only_narrow_what_a_call_does, answers);
}
