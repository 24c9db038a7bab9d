/* The code by which an instrumented module writes its counts. It needs no library. */
#ifndef PROFILE_RUNTIME_H
#define PROFILE_RUNTIME_H

#include <llvm-c/Types.h>

#include "support/common.h"

/* In a template, it stands for the next counter. */
#define RUNTIME_COUNT "\x01"

struct runtime {
    const char *path;
    const char *template;
    const char *complaint; /* For stderr, if the path cannot be written. */
    size_t counter_count;
    LLVMValueRef model; /* A function of the module, whose target the new code shares. */
};

bool runtime_is_present(LLVMModuleRef module);

/*
 * Makes the program append the filled template to the file when it ends. Returns the counters, an
 * array of i64 with one to spare at its end; NULL if LLVM cannot link the code in.
 */
LLVMValueRef runtime_add(LLVMModuleRef module, const struct runtime *runtime);

#endif
