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

/* Reads either format into a context of its own. "-" is stdin. The module is not verified. */
LLVMModuleRef module_read(const char *path);

/* Leaves a failed write for the stream to tell. */
void module_print(LLVMModuleRef module, enum module_format format, FILE *stream);

/* Writes all or nothing. "-" is stdout. */
bool module_write(LLVMModuleRef module, enum module_format format, const char *path);

/* Frees the module and its context. Accepts NULL. */
void module_destroy(LLVMModuleRef module);

#endif
