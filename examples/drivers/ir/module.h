/* LLVM modules in files. A function that fails has printed the reason. */
#ifndef IR_MODULE_H
#define IR_MODULE_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdio.h>

enum module_format {
    MODULE_BITCODE,
    MODULE_TEXT,
};

/*
 * Reads either format into a context of its own. "-" is stdin. The module may be invalid. LLVM's
 * readers trust their input, so a child process meets it first.
 */
LLVMModuleRef module_read(const char *path);

/* The same without the child, for what LLVM has just written. */
LLVMModuleRef module_read_trusted(const char *path);

/* Whether another program can safely be given this IR: it will read it, or refuse it in order. */
bool module_screen(const char *name, const char *bytes, size_t size_bytes);

/* Leaves a failed write for the stream to tell. */
void module_print(LLVMModuleRef module, enum module_format format, FILE *stream);

/* Writes all or nothing. "-" is stdout. */
bool module_write(LLVMModuleRef module, enum module_format format, const char *path);

/* Frees the module and its context. Accepts NULL. */
void module_destroy(LLVMModuleRef module);

#endif
