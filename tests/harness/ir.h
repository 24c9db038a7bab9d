/* LLVM IR for tests. Anything that goes wrong fails the running test, with LLVM's message. */
#ifndef HARNESS_IR_H
#define HARNESS_IR_H

#include <llvm-c/Core.h>

/* Parses and verifies a module, in a context of its own. It is RV64 unless it has a data layout. */
LLVMModuleRef ir_parse(const char *text);

/* The same for text made by printf. */
LLVMModuleRef ir_parse_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Disposes of the module and its context. */
void ir_dispose(LLVMModuleRef module);

void ir_verify(LLVMModuleRef module);

/* The first global, function, argument or instruction called `name`, which has no sigil. */
LLVMValueRef ir_find(LLVMModuleRef module, const char *name);

/*
 * The first instruction that is called `name` or carries metadata of that kind, or NULL. A store
 * has no name, so it is marked instead: `store i32 0, ptr %p, !tail !{}`.
 */
LLVMValueRef ir_find_instruction(LLVMModuleRef module, const char *name);

/* The module as text, for LLVMDisposeMessage. */
char *ir_print(LLVMModuleRef module);

#endif
