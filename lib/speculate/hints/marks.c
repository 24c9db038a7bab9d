#include "speculate/hints/marks.h"

#include <string.h>

#include "ir/module.h"
#include "ir/walk.h"
#include "speculate/hints/condition.h"
#include "speculate/hints/label.h"
#include "speculate/hints/names.h"

enum {
    /* In a larger function, one early `return 0` says little about the result. */
    MOST_PREDICATE_BLOCKS = 8,
};

static bool is_worth_marking(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMICmp:
    case LLVMFCmp:
        return true;
    case LLVMTrunc: /* That is how a bool is read. */
        return condition_split(instruction).test_count > 0;
    case LLVMLoad:
        return LLVMIsAGetElementPtrInst(LLVMGetOperand(instruction, 0)) != NULL;
    default:
        return false;
    }
}

static void mark_sources(LLVMValueRef instruction)
{
    struct label label = {0};
    names_add_sources(&label.sources, instruction);
    if (label.sources.count > 0) {
        label_write(instruction, &label);
    }
}

/* Notes on each test of a condition that `result` is true when the condition is `when`. */
static void mark_result(LLVMValueRef value, bool when, const struct words *result)
{
    struct condition condition = condition_split(value);
    for (size_t index = 0; result->count > 0 && index < condition.test_count; index++) {
        struct test test = condition.tests[index];
        struct label label;
        label_read(test.value, &label);
        if (LLVMIsAInstruction(test.value) && label.result.count == 0) {
            label.result = *result;
            label.is_opposite = condition_yes_value(test.value) != (when != test.is_negated);
            label_write(test.value, &label);
        }
    }
}

/* `result` gets a constant when `branch` leads to `block`, so the branch's tests decide it. */
static void mark_choice(LLVMValueRef branch, LLVMBasicBlockRef block, LLVMValueRef constant,
                        const struct words *result)
{
    if (ir_is_conditional_branch(branch) && LLVMIsAConstantInt(constant)) {
        bool is_first = LLVMGetSuccessor(branch, 0) == block;
        mark_result(LLVMGetCondition(branch), is_first == !LLVMIsNull(constant), result);
    }
}

/* A front end writes `a && b` as a branch on a, and a phi of false and b. */
static void mark_assignment(LLVMValueRef value, const struct words *result)
{
    mark_result(value, true, result);

    LLVMValueRef phi = LLVMIsAZExtInst(value) ? LLVMGetOperand(value, 0) : value;
    unsigned count = LLVMIsAPHINode(phi) ? LLVMCountIncoming(phi) : 0;
    for (unsigned index = 0; index < count && index < MOST_TESTS; index++) {
        mark_choice(LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, index)),
                    LLVMGetInstructionParent(phi), LLVMGetIncomingValue(phi, index), result);
    }
}

static LLVMValueRef only_way_into(LLVMBasicBlockRef block)
{
    LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

static void mark_return(LLVMValueRef instruction, LLVMValueRef function, bool is_small)
{
    struct words result = {0};
    label_add_words(&result, function);

    LLVMValueRef value = LLVMGetOperand(instruction, 0);
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    mark_assignment(value, &result);
    if (is_small) {
        mark_choice(only_way_into(block), block, value, &result);
    }
}

/* Where a function has several `return` statements, clang gathers their values in a slot. */
static bool is_return_slot(LLVMValueRef slot)
{
    size_t length;
    const char *name = LLVMGetValueName2(slot, &length);
    return length == strlen("retval") && memcmp(name, "retval", length) == 0;
}

static void mark_results(LLVMValueRef instruction, LLVMValueRef function, bool is_small)
{
    bool returns = LLVMIsAReturnInst(instruction) && LLVMGetNumOperands(instruction) > 0;
    LLVMValueRef slot =
        LLVMIsAStoreInst(instruction) ? LLVMIsAAllocaInst(LLVMGetOperand(instruction, 1)) : NULL;

    if (returns || (slot && is_return_slot(slot))) {
        mark_return(instruction, function, is_small);
    } else if (slot) {
        struct words variable = {0};
        label_add_words(&variable, slot);
        mark_assignment(LLVMGetOperand(instruction, 0), &variable);
    }
}

static void mark_function(LLVMValueRef function)
{
    /* From the back, so that a walk meets the source's names and not marks that reach further. */
    for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
         block = LLVMGetPreviousBasicBlock(block)) {
        for (LLVMValueRef instruction = LLVMGetLastInstruction(block); instruction;
             instruction = LLVMGetPreviousInstruction(instruction)) {
            if (is_worth_marking(instruction)) {
                mark_sources(instruction);
            }
        }
    }

    bool is_small = LLVMCountBasicBlocks(function) <= MOST_PREDICATE_BLOCKS;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            mark_results(instruction, function, is_small);
        }
    }
}

void marks_add(LLVMModuleRef module)
{
    if (label_is_marked(module)) {
        return;
    }
    label_set_marked(module);
    FOR_EACH_FUNCTION (function, module) {
        mark_function(function);
    }
}
