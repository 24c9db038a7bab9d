/* Reads a module, and finds its parts by name. */
#include "module.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <string.h>

#include "fail.h"

LLVMModuleRef read_module(const char *path)
{
    LLVMMemoryBufferRef text;
    LLVMModuleRef module;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &text, &message) ||
        LLVMParseIRInContext(LLVMContextCreate(), text, &module, &message) ||
        LLVMVerifyModule(module, LLVMReturnStatusAction, &message)) {
        fail(message);
    }
    LLVMDisposeMessage(message);
    return module;
}

LLVMValueRef find_function(LLVMModuleRef module, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function || LLVMIsDeclaration(function)) {
        fail("the module defines no function of that name");
    }
    return function;
}

LLVMValueRef find_access(LLVMValueRef function, const char *pointer)
{
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef each = LLVMGetFirstInstruction(block); each;
             each = LLVMGetNextInstruction(each)) {
            if (pointer_of(each) && strcmp(name_of(each), pointer) == 0) {
                return each;
            }
        }
    }
    fail("no load or store goes through a pointer of that name");
}

LLVMValueRef pointer_of(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction)) {
        return LLVMGetOperand(instruction, 0);
    }
    return LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 1) : NULL;
}

const char *name_of(LLVMValueRef instruction)
{
    LLVMValueRef pointer = pointer_of(instruction);
    size_t length;
    const char *name = LLVMGetValueName2(pointer ? pointer : instruction, &length);
    return length > 0 ? name : "(unnamed)";
}

void print_module(LLVMModuleRef module)
{
    char *text = LLVMPrintModuleToString(module);
    fputs(text, stdout);
    LLVMDisposeMessage(text);
}

void dispose_module(LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
}
