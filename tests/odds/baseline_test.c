/* LLVM's own probabilities. Its source gives pointers the weights 20 and 12, and loops 124 and 4.
 */
#include "ir/baseline.h"

#include <string.h>

#include "harness/ir.h"
#include "harness/suite.h"

static double baseline_of(LLVMModuleRef module, const char *mark)
{
    static const char name[] = "caif.baseline";
    unsigned kind = LLVMGetMDKindIDInContext(LLVMGetModuleContext(module), name, strlen(name));
    LLVMValueRef node = LLVMGetMetadata(ir_find_instruction(module, mark), kind);
    return node ? (double)LLVMConstIntGetZExtValue(LLVMGetOperand(node, 0)) / 0x80000000U : -1;
}

START_TEST(each_branch_gets_the_answer_of_llvm_without_weights)
{
    LLVMModuleRef module = ir_parse(
        "define void @first(ptr %p, i32 %n) { "
        "   switch i32 %n, label %1 [i32 1, label %3  i32 2, label %3], !many !{} "
        "1: %2 = icmp eq ptr %p, null "
        "   br i1 %2, label %3, label %4, !null !{}, !prof !{!\"branch_weights\", i32 9, i32 1} "
        "3: ret void  4: ret void }\n"
        "declare void @between()\n"
        "define void @last(i1 %x) noinline optnone { "
        "a: br label %b  b: br i1 %x, label %b, label %c, !latch !{}  c: ret void }");
    LLVMContextSetDiscardValueNames(LLVMGetModuleContext(module), true);

    ck_assert(baseline_annotate(module));
    ck_assert_double_eq(baseline_of(module, "many"), -1);
    ck_assert_double_eq(baseline_of(module, "null"), 12.0 / 32);
    ck_assert_double_eq(baseline_of(module, "latch"), 124.0 / 128);
    ck_assert_ptr_eq(ir_find_instruction(module, "prof"), ir_find_instruction(module, "null"));
    ck_assert(LLVMContextShouldDiscardValueNames(LLVMGetModuleContext(module)));
    ir_dispose(module);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_branch_gets_the_answer_of_llvm_without_weights);
}
