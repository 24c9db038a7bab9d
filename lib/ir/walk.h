/* Loops over LLVM's lists. The body must not remove the item that it is visiting. */
#ifndef IR_WALK_H
#define IR_WALK_H

#include <llvm-c/Core.h>
#include <stdbool.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name being declared. */

#define FOR_EACH_FUNCTION(function, module)                              \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; \
         function = LLVMGetNextFunction(function))

#define FOR_EACH_VARIABLE(variable, module)                            \
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable; \
         variable = LLVMGetNextGlobal(variable))

#define FOR_EACH_ALIAS(alias, module)                                 \
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias; \
         alias = LLVMGetNextGlobalAlias(alias))

#define FOR_EACH_BLOCK(block, function)                                     \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; \
         block = LLVMGetNextBasicBlock(block))

#define FOR_EACH_INSTRUCTION(instruction, block)                                 \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction; \
         instruction = LLVMGetNextInstruction(instruction))

#define FOR_EACH_PHI(phi, block)                                                 \
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi); \
         phi = LLVMGetNextInstruction(phi))

/* Not for plain constants, which have no use lists in newer versions of LLVM. */
#define FOR_EACH_USE(use, value) \
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))

/* NOLINTEND(bugprone-macro-parentheses) */

/* For short lists. */
static inline bool values_contain(const LLVMValueRef *values, size_t count, LLVMValueRef value)
{
    for (size_t index = 0; index < count; index++) {
        if (values[index] == value) {
            return true;
        }
    }
    return false;
}

#endif
