/* Each rule of the alias analysis, beside the nearest case in which it must not apply. */
#include <caif/alias.h>

#include "harness/prelude.h"
#include "harness/suite.h"

#define NO CAIF_ALIAS_NO
#define MAY CAIF_ALIAS_MAY
#define MUST CAIF_ALIAS_MUST

#define LOADS(first, second) "%a = load i32, ptr " first " %b = load i32, ptr " second " "
#define SLOT "%slot = alloca [4 x i32] "
#define LOADED "%loaded = load ptr, ptr %p "
/* A stack slot against a pointer from memory, after `use` has had a chance to capture it. */
#define AFTER(use) SLOT use " " LOADED LOADS("%slot", "%loaded")

/* Every body defines the accesses %a and %b. */
static const struct {
    const char *name;
    caif_alias_result expected;
    const char *body;
} cases[] = {
    {"one pointer", MUST, LOADS("%p", "%p")},
    {"two parameters", MAY, LOADS("%p", "%q")},
    {"one start, two sizes", MAY, "%a = load i32, ptr %p %b = load i64, ptr %p"},
    {"an empty access", NO, "%a = load {}, ptr %p %b = load i64, ptr %p"},
    {"adjacent", NO, "%x = getelementptr i8, ptr %p, i64 4 " LOADS("%p", "%x")},
    {"one byte shared", MAY, "%x = getelementptr i8, ptr %p, i64 3 " LOADS("%p", "%x")},
    {"a scalable access", MAY,
     "%x = getelementptr i8, ptr %p, i64 4096 "
     "%a = load <vscale x 4 x i32>, ptr %p %b = load i32, ptr %x"},
    {"one element by two routes", MUST,
     "%x = getelementptr i32, ptr %p, i64 %i %o = shl i64 %i, 2 "
     "%y = getelementptr i8, ptr %p, i64 %o " LOADS("%x", "%y")},
    {"even and odd elements", NO,
     "%x = getelementptr [2 x i32], ptr %p, i64 %i, i64 0 "
     "%y = getelementptr [2 x i32], ptr %p, i64 %j, i64 1 " LOADS("%x", "%y")},
    {"any two elements", MAY,
     "%x = getelementptr i32, ptr %p, i64 %i "
     "%y = getelementptr i32, ptr %p, i64 %j " LOADS("%x", "%y")},
    {"a stride of three wraps onto every element", MAY,
     "%x = getelementptr [3 x i32], ptr %p, i64 %i, i64 0 "
     "%y = getelementptr [3 x i32], ptr %p, i64 %j, i64 1 " LOADS("%x", "%y")},
    {"read-modify-write", MUST,
     "%a = atomicrmw add ptr %p, i32 1 seq_cst "
     "%b = cmpxchg ptr %p, i32 0, i32 1 seq_cst seq_cst"},

    {"two slots", NO, SLOT "%x = alloca i32 " LOADS("%slot", "%x")},
    {"one slot, any index", MAY,
     SLOT "%x = getelementptr i32, ptr %slot, i64 %i " LOADS("%slot", "%x")},
    {"two globals", NO, LOADS("@g", "@h")},
    {"a global and a parameter", MAY, LOADS("@g", "%p")},
    {"a constant expression", NO, LOADS("@g", "getelementptr (i32, ptr @g, i64 1)")},
    {"an alias and its target", MAY, LOADS("@fixed", "@g")},
    {"an alias and another global", NO, LOADS("@fixed", "@h")},
    {"an interposable alias", MAY, LOADS("@weak", "@h")},
    {"a slot and a parameter", NO,
     SLOT "call void (...) @unknown(ptr %slot) " LOADS("%slot", "%p")},
    {"two address spaces", MAY,
     "%x = addrspacecast ptr %p to ptr addrspace(1) "
     "%y = getelementptr i8, ptr addrspace(1) %x, i64 8 " LOADS("%p", "addrspace(1) %y")},

    {"noalias and a parameter", NO, LOADS("%r", "%p")},
    {"noalias and a global", NO, LOADS("%r", "@g")},
    {"noalias and a loaded pointer", NO, LOADED LOADS("%r", "%loaded")},
    {"noalias, stored and loaded", MAY, "store ptr %r, ptr %q " LOADED LOADS("%r", "%loaded")},
    {"byval and a parameter", NO, LOADS("%copy", "%p")},
    {"a noalias result", NO, "%x = call ptr @malloc(i64 4) " LOADS("%x", "%p")},
    {"a plain result", MAY, "%x = call ptr @source() " LOADS("%x", "%p")},

    {"a private slot", NO, AFTER("store i32 0, ptr %slot")},
    {"captured by a store", MAY, AFTER("store ptr %slot, ptr %q")},
    {"captured by storing it in itself", MAY, AFTER("store ptr %slot, ptr %slot")},
    {"captured by an exchange", MAY, AFTER("atomicrmw xchg ptr %q, ptr %slot monotonic")},
    {"captured through arithmetic", MAY,
     AFTER("%x = getelementptr i8, ptr %slot, i64 4 store ptr %x, ptr %q")},
    {"captured through a select", MAY,
     AFTER("%x = select i1 %c, ptr %slot, ptr %p store ptr %x, ptr %q")},
    {"captured as an integer", MAY, AFTER("%x = ptrtoint ptr %slot to i64")},
    {"captured by a volatile access", MAY, AFTER("store volatile i32 0, ptr %slot")},
    {"captured by a call", MAY, AFTER("call void (...) @unknown(ptr %slot)")},
    {"lent to a call", NO, AFTER("call void @touches(ptr %slot)")},
    {"captured by a bundle", MAY, AFTER("call void @touches(ptr %slot) [\"keep\"(ptr %slot)]")},
    {"compared with a stranger", MAY, AFTER("%x = icmp eq ptr %slot, %q")},
    {"compared with its own end", NO,
     AFTER("%end = getelementptr i8, ptr %slot, i64 16 %x = icmp eq ptr %slot, %end")},
    {"handed back by a call", MAY,
     SLOT "%x = call ptr %q(ptr nocapture returned %slot) " LOADS("%slot", "%x")},
    {"frozen", MAY, SLOT "%x = freeze ptr %slot " LOADS("%slot", "%x")},

    {"a select of others", NO, "%x = select i1 %c, ptr %r, ptr @g " LOADS("%x", "%s")},
    {"a select that includes it", MAY, "%x = select i1 %c, ptr %r, ptr %s " LOADS("%x", "%s")},
    {"a walking pointer", NO,
     "br label %loop loop: %x = phi ptr [%r, %entry], [%next, %loop] "
     "%next = getelementptr i8, ptr %x, i64 4 " LOADS(
         "%x", "%s") "br i1 %c, label %loop, label %exit exit:"},
    {"a walking pointer and its start", MAY,
     "br label %loop loop: %x = phi ptr [%r, %entry], [%next, %loop] "
     "%next = getelementptr i8, ptr %x, i64 4 %y = getelementptr i8, ptr %r, i64 8 " LOADS(
         "%x", "%y") "br i1 %c, label %loop, label %exit exit:"},
    {"buffers that swap", MAY,
     "br label %loop loop: %x = phi ptr [%r, %entry], [%y, %loop] "
     "%y = phi ptr [%s, %entry], [%x, %loop] " LOADS(
         "%x", "%s") "br i1 %c, label %loop, label %exit exit:"},
    {"a pointer from the last iteration", MAY,
     "br label %loop loop: %old = phi ptr [%r, %entry], [%next, %loop] "
     "%new = load ptr, ptr %p %next = getelementptr i8, ptr %new, i64 4 " LOADS(
         "%old", "%new") "br i1 %c, label %loop, label %exit exit:"},
    {"unreachable code that defines itself", MAY,
     "ret void dead: %x = getelementptr i8, ptr %x, i64 %y "
     "%y = add i64 %y, %y " LOADS("%x", "%p")},

    {"an excluded scope", NO, LOADS("%p, !alias.scope !{!1}", "%q, !noalias !{!1}")},
    {"another scope", MAY, LOADS("%p, !alias.scope !{!1}", "%q, !noalias !{!2}")},
    {"part of a domain", MAY, LOADS("%p, !alias.scope !{!1, !2}", "%q, !noalias !{!1}")},
    {"all of one domain", NO, LOADS("%p, !alias.scope !{!1, !4}", "%q, !noalias !{!4}")},
    {"no scope at all", MAY, LOADS("%p", "%q, !noalias !{!1}")},

    {"int and float", NO, LOADS("%p" TBAA_INT, "%q" TBAA_FLOAT)},
    {"int and char", MAY, LOADS("%p" TBAA_INT, "%q" TBAA_CHAR)},
    {"a field and char", MAY, LOADS("%p" TBAA_PAIR_4, "%q" TBAA_CHAR)},
    {"int and no tag", MAY, LOADS("%p" TBAA_INT, "%q")},
    {"two type systems", MAY, LOADS("%p" TBAA_INT, "%q" TBAA_FOREIGN)},
    {"two fields", NO, LOADS("%p" TBAA_PAIR_0, "%q" TBAA_PAIR_4)},
    {"a field and its type", MAY, LOADS("%p" TBAA_PAIR_4, "%q" TBAA_INT)},
    {"a nested field", MAY, LOADS("%p" TBAA_OUTER_8, "%q" TBAA_PAIR_4)},
    {"a nested field's neighbour", NO, LOADS("%p" TBAA_OUTER_8, "%q" TBAA_PAIR_0)},
    {"two structures", NO, LOADS("%p" TBAA_PAIR_0, "%q" TBAA_TWIN_0)},
    {"a visible pun", MUST, LOADS("%p" TBAA_INT, "%p" TBAA_FLOAT)},
};

/* The table is about what one function shows. */
static caif_alias *create_local(LLVMModuleRef module)
{
    caif_options *options;
    caif_alias *alias;
    ck_assert_int_eq(caif_options_create(&options), CAIF_OK);
    ck_assert_int_eq(caif_options_set(options, "points_to", "off"), CAIF_OK);
    ck_assert_int_eq(caif_alias_create(module, options, &alias), CAIF_OK);
    caif_options_destroy(options);
    return alias;
}

START_TEST(accesses_relate_alike_in_either_order)
{
    LLVMModuleRef module = parse_body(cases[_i].body);
    LLVMValueRef accesses[] = {ir_find(module, "a"), ir_find(module, "b")};
    caif_alias *alias = create_local(module);

    for (int first = 0; first < 2; first++) {
        caif_alias_result result;
        ck_assert_int_eq(caif_alias_query(alias, accesses[first], accesses[1 - first], &result),
                         CAIF_OK);
        ck_assert_msg(result == cases[_i].expected, "%s: got %d", cases[_i].name, result);
    }
    caif_alias_destroy(alias);
    ir_dispose(module);
}
END_TEST

static caif_alias_result relate(caif_alias *alias, LLVMValueRef first, uint64_t bytes,
                                LLVMValueRef second)
{
    caif_alias_result result;
    ck_assert_int_eq(caif_alias_query_pointers(alias, first, bytes, second, 4, &result), CAIF_OK);
    return result;
}

START_TEST(an_unknown_size_reaches_both_ways_but_stays_in_its_object)
{
    LLVMModuleRef module = parse_body("%x = getelementptr i8, ptr %r, i64 8");
    caif_alias *alias;
    ck_assert_int_eq(caif_alias_create(module, NULL, &alias), CAIF_OK);

    LLVMValueRef inside = ir_find(module, "x");
    ck_assert_int_eq(relate(alias, inside, 100, ir_find(module, "r")), NO);
    ck_assert_int_eq(relate(alias, inside, CAIF_SIZE_UNKNOWN, ir_find(module, "r")), MAY);
    ck_assert_int_eq(relate(alias, inside, CAIF_SIZE_UNKNOWN, ir_find(module, "g")), NO);
    caif_alias_destroy(alias);
    ir_dispose(module);
}
END_TEST

START_TEST(semantic_interposition_hides_the_target_of_an_alias)
{
    LLVMModuleRef module =
        ir_parse("@g = global i32 0 @h = global i32 0 @name = alias i32, ptr @g "
                 "!llvm.module.flags = !{!0} !0 = !{i32 1, !\"SemanticInterposition\", i32 1}");
    caif_alias *alias;
    ck_assert_int_eq(caif_alias_create(module, NULL, &alias), CAIF_OK);
    ck_assert_int_eq(relate(alias, LLVMGetFirstGlobalAlias(module), 4, ir_find(module, "h")), MAY);
    caif_alias_destroy(alias);
    ir_dispose(module);
}
END_TEST

START_TEST(invalidation_takes_in_a_change)
{
    LLVMModuleRef module = parse_body(AFTER("store ptr null, ptr %q, !changed !{}"));
    LLVMValueRef slot = ir_find(module, "slot");
    caif_alias *alias;
    ck_assert_int_eq(caif_alias_create(module, NULL, &alias), CAIF_OK);
    ck_assert_int_eq(relate(alias, slot, 4, ir_find(module, "loaded")), NO);

    LLVMSetOperand(ir_find(module, "changed"), 0, slot);
    caif_alias_invalidate(alias);
    ck_assert_int_eq(relate(alias, slot, 4, ir_find(module, "loaded")), MAY);
    caif_alias_destroy(alias);
    ir_dispose(module);
}
END_TEST

START_TEST(a_senseless_query_fails_with_the_safe_answer)
{
    LLVMModuleRef module =
        ir_parse("define void @f(ptr noalias %p, i32 %n) { %a = load i32, ptr %p ret void }"
                 "define void @g(ptr noalias %q) { %b = load i32, ptr %q ret void }");
    LLVMValueRef access = ir_find(module, "a");
    caif_alias *alias;
    ck_assert_int_eq(caif_alias_create(NULL, NULL, &alias), CAIF_ERROR_ARGUMENT);
    ck_assert_ptr_null(alias);
    ck_assert_int_eq(caif_alias_create(module, NULL, &alias), CAIF_OK);

    caif_alias_result result = NO;
    ck_assert_int_eq(caif_alias_query(alias, access, ir_find(module, "b"), &result),
                     CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(result, MAY);
    ck_assert_str_eq(caif_alias_error(alias), "the two values belong to different functions");
    ck_assert_int_eq(caif_alias_query(alias, access, NULL, &result), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_alias_query(alias, access, ir_find(module, "p"), &result),
                     CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_alias_query(alias, access, access, NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_alias_query(NULL, access, access, &result), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(
        caif_alias_query_pointers(alias, ir_find(module, "p"), 4, ir_find(module, "n"), 4, &result),
        CAIF_ERROR_ARGUMENT);

    caif_mod_ref effect = CAIF_MOD_REF_NONE;
    ck_assert_int_eq(caif_alias_mod_ref(alias, ir_find(module, "b"), access, &effect),
                     CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(effect, CAIF_MOD_REF_BOTH);
    ck_assert_int_eq(caif_alias_mod_ref(alias, NULL, access, &effect), CAIF_ERROR_ARGUMENT);
    caif_alias_destroy(alias);
    caif_alias_destroy(NULL);
    ir_dispose(module);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, accesses_relate_alike_in_either_order, cases);
    tcase_add_test(tests, an_unknown_size_reaches_both_ways_but_stays_in_its_object);
    tcase_add_test(tests, semantic_interposition_hides_the_target_of_an_alias);
    tcase_add_test(tests, invalidation_takes_in_a_change);
    tcase_add_test(tests, a_senseless_query_fails_with_the_safe_answer);
}
