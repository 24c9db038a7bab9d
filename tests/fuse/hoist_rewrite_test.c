/* What a legal move does to the block: its order, its earlier pairs, and its debug information. */
#include <llvm-c/DebugInfo.h>
#include <stdio.h>

#include "fuse/hoist.h"
#include "moves.h"

static caif_reason apply(caif_hoist *hoist, LLVMModuleRef module, const char *head,
                         const char *tail)
{
    return verdict_of(caif_hoist_apply, hoist, module, head, tail).reason;
}

START_TEST(only_the_chain_moves_and_only_when_applied)
{
    LLVMModuleRef module =
        parse_body("%head = load i32, ptr %p %index = load i64, ptr %q %use = add i32 %head, 1 "
                   "%address = getelementptr i32, ptr %p, i64 %index %other = add i64 %index, 1 "
                   "%tail = load i32, ptr %address");
    caif_hoist *hoist = create_hoist(module);

    caif_verdict verdict = verdict_of(caif_hoist_check, hoist, module, "head", "tail");
    ck_assert_int_eq(verdict.reason, CAIF_REASON_NONE);
    assert_order(module, "head index use address other tail .");

    ck_assert_int_eq(apply(hoist, module, "head", "tail"), CAIF_REASON_NONE);
    assert_order(module, "index address head tail use other .");
    caif_hoist_destroy(hoist);
    ir_dispose(module);
}
END_TEST

/* The chain needs the first half of a pair in one run, and the second half in the other. */
START_TEST(an_earlier_pair_moves_whole)
{
    char body[256];
    snprintf(
        body, sizeof body,
        "%%head = load i32, ptr %%p %%stays = add i32 %%k, 1 "
        "%%y = getelementptr i8, ptr %%q, i64 8 %%a = load ptr, ptr %%q %%b = load ptr, ptr %%y "
        "%%tail = load i32, ptr %%%c",
        "ab"[_i]);
    LLVMModuleRef module = parse_body(body);
    caif_hoist *hoist = create_hoist(module);

    ck_assert_int_eq(apply(hoist, module, "a", "b"), CAIF_REASON_NONE);
    ck_assert_int_eq(apply(hoist, module, "head", "tail"), CAIF_REASON_NONE);
    assert_order(module, "y a b head tail stays .");
    caif_hoist_destroy(hoist);
    ir_dispose(module);
}
END_TEST

START_TEST(an_access_joins_one_pair_until_invalidation)
{
    LLVMModuleRef module =
        parse_body("%head = load i32, ptr %p %a = load i32, ptr %q %b = load i32, ptr %r");
    caif_hoist *hoist = create_hoist(module);

    ck_assert_int_eq(apply(hoist, module, "head", "a"), CAIF_REASON_NONE);
    ck_assert_int_eq(apply(hoist, module, "head", "b"), CAIF_REASON_ALREADY_PAIRED);
    ck_assert_int_eq(apply(hoist, module, "a", "b"), CAIF_REASON_ALREADY_PAIRED);
    caif_hoist_invalidate(hoist);
    ck_assert_int_eq(apply(hoist, module, "head", "b"), CAIF_REASON_NONE);
    assert_order(module, "head b a .");
    caif_hoist_destroy(hoist);
    ir_dispose(module);
}
END_TEST

START_TEST(a_catalyst_has_a_greatest_length)
{
    LLVMModuleRef module = parse_body("%head = load i32, ptr %p %tail = load i32, ptr %q");
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    LLVMPositionBuilderBefore(builder, ir_find(module, "tail"));
    for (int count = 0; count < HOIST_LONGEST_CATALYST + _i; count++) {
        LLVMBuildNeg(builder, ir_find(module, "k"), "");
    }
    LLVMDisposeBuilder(builder);

    caif_hoist *hoist = create_hoist(module);
    ck_assert_int_eq(apply(hoist, module, "head", "tail"),
                     _i ? CAIF_REASON_TOO_FAR : CAIF_REASON_NONE);
    caif_hoist_destroy(hoist);
    ir_dispose(module);
}
END_TEST

START_TEST(a_derived_address_leaves_its_old_chain_behind)
{
    LLVMModuleRef module = parse_body(
        "%head = load i64, ptr %p %zero = sub i64 %head, %head %offset = add i64 %zero, -8 "
        "%address = getelementptr i8, ptr %p, i64 %offset %tail = load i64, ptr %address");
    struct settings settings = settings_default();
    struct module_analysis shared = module_analysis_for(module, &settings);
    struct alias_analysis alias;
    alias_initialize(&alias, &shared);
    struct hoister hoister = {.alias = &alias};
    struct hoist_request request = {.head = ir_find(module, "head"),
                                    .tail = ir_find(module, "tail")};
    struct move move;
    ck_assert_int_eq(hoist_check(&hoister, request, &move).reason, CAIF_REASON_DEPENDS_ON_HEAD);

    request.derives_address = true;
    request.distance_bytes = -8;
    ck_assert_int_eq(hoist_check(&hoister, request, &move).reason, CAIF_REASON_NONE);
    hoist_apply(&hoister, &move);
    assert_order(module, ". head tail zero offset address .");

    LLVMValueRef derived = LLVMGetOperand(request.tail, 0);
    ck_assert_ptr_eq(LLVMGetOperand(derived, 0), ir_find(module, "p"));
    ck_assert_int_eq(LLVMConstIntGetSExtValue(LLVMGetOperand(derived, 1)), -8);
    alias_forget(&alias);
    ir_dispose(module);
}
END_TEST

static const char with_debug_information[] =
    "define void @f(ptr %p) !dbg !3 {"
    "  %head = load i32, ptr %p, !dbg !DILocation(line: 10, scope: !3)"
    "  #dbg_value(i32 %head, !4, !DIExpression(), !5)"
    "  %address = getelementptr i8, ptr %p, i64 4"
    "  %stays = add i32 %head, 1, !dbg !DILocation(line: 11, scope: !3)"
    "  #dbg_value(i32 %stays, !4, !DIExpression(), !5)"
    "  %tail = load i32, ptr %address, !range !{i32 0, i32 9},"
    "          !dbg !DILocation(line: 12, scope: !3)"
    "  #dbg_value(i32 %tail, !4, !DIExpression(), !5)"
    "  ret void }"
    "!llvm.module.flags = !{!0} !llvm.dbg.cu = !{!1}"
    "!0 = !{i32 2, !\"Debug Info Version\", i32 3}"
    "!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2)"
    "!2 = !DIFile(filename: \"f.c\", directory: \"\")"
    "!3 = distinct !DISubprogram(name: \"f\", unit: !1, spFlags: DISPFlagDefinition)"
    "!4 = !DILocalVariable(name: \"v\", scope: !3) !5 = !DILocation(line: 1, scope: !3)";

START_TEST(locations_travel_and_debug_records_stay)
{
    static const char *const landmarks[] = {
        "%address =", "%head =",          "%tail =",         "!range",   "value(i32 %head",
        "%stays =",   "value(i32 %stays", "value(i32 %tail", "ret void",
    };
    LLVMModuleRef module = ir_parse(with_debug_information);
    caif_hoist *hoist = create_hoist(module);
    ck_assert_int_eq(apply(hoist, module, "head", "tail"), CAIF_REASON_NONE);

    assert_order(module, "address head tail stays .");
    ck_assert_ptr_null(LLVMInstructionGetDebugLoc(ir_find(module, "address")));
    ck_assert_uint_eq(LLVMGetDebugLocLine(ir_find(module, "tail")), 12);

    char *text = ir_print(module);
    const char *rest = text;
    for (size_t index = 0; index < COUNT_OF(landmarks); index++) {
        rest = strstr(rest, landmarks[index]);
        ck_assert_msg(rest, "'%s' is out of place", landmarks[index]);
    }
    LLVMDisposeMessage(text);
    caif_hoist_destroy(hoist);
    ir_dispose(module);
}
END_TEST

START_TEST(bad_arguments_are_errors_rather_than_refusals)
{
    LLVMModuleRef module = parse_body("%head = load i32, ptr %p");
    LLVMModuleRef other = parse_body("%tail = load i32, ptr %p");
    LLVMValueRef head = ir_find(module, "head");
    caif_hoist *hoist = create_hoist(module);

    caif_verdict verdict = {0};
    ck_assert_int_eq(caif_hoist_apply(hoist, head, head, &verdict), CAIF_ERROR_ARGUMENT);
    ck_assert_str_eq(caif_hoist_error(hoist), "the verdict is missing, or its size is not set");

    verdict.size = sizeof verdict;
    ck_assert_int_eq(caif_hoist_apply(hoist, head, NULL, &verdict), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_hoist_apply(hoist, head, ir_find(other, "tail"), &verdict),
                     CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_hoist_apply(NULL, head, head, &verdict), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(apply(hoist, module, "head", "head"), CAIF_REASON_NOT_A_PAIR);
    caif_hoist_destroy(hoist);
    caif_hoist_destroy(NULL);
    ir_dispose(other);
    ir_dispose(module);
}
END_TEST

START_TEST(every_number_has_a_reason_name_and_a_sentence)
{
    for (unsigned number = 0; number < 1000; number++) {
        ck_assert_str_ne(caif_reason_text(number), "");
        ck_assert(number > CAIF_REASON_SCOPE || strcmp(caif_reason_name(number), "unknown") != 0);
        ck_assert(number < 999 || strcmp(caif_reason_name(number), "unknown") == 0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_number_has_a_reason_name_and_a_sentence);
    tcase_add_test(tests, only_the_chain_moves_and_only_when_applied);
    tcase_add_loop_test(tests, an_earlier_pair_moves_whole, 0, 2);
    tcase_add_test(tests, an_access_joins_one_pair_until_invalidation);
    tcase_add_loop_test(tests, a_catalyst_has_a_greatest_length, 0, 2);
    tcase_add_test(tests, a_derived_address_leaves_its_old_chain_behind);
    tcase_add_test(tests, locations_travel_and_debug_records_stay);
    tcase_add_test(tests, bad_arguments_are_errors_rather_than_refusals);
}
