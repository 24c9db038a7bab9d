/* What the four analysis examples need of LLVM alone: a module from a file, and names to print. */
#ifndef EXAMPLE_MODULE_H
#define EXAMPLE_MODULE_H

#include <llvm-c/Core.h>

/* Reads and verifies a file of IR, in a context of its own. */
LLVMModuleRef read_module(const char *path);

/* Finds a function that the module defines. */
LLVMValueRef find_function(LLVMModuleRef module, const char *name);

/* Finds the load or store that goes through the pointer of that name. */
LLVMValueRef find_access(LLVMValueRef function, const char *pointer);

/* Gives a load's or a store's pointer; NULL for any other instruction. */
LLVMValueRef pointer_of(LLVMValueRef instruction);

/* Names a load or a store after its pointer, and any other instruction after itself. */
const char *name_of(LLVMValueRef instruction);

void print_module(LLVMModuleRef module);

/* Frees the module and its context. */
void dispose_module(LLVMModuleRef module);

#endif
