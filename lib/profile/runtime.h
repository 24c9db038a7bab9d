/* The code by which an instrumented module writes its counts. It needs no library. */
#ifndef PROFILE_RUNTIME_H
#define PROFILE_RUNTIME_H

#include <llvm-c/Types.h>

#include "caif/status.h"
#include "support/diagnostic.h"
#include "support/writer.h"

/* In a template, it stands for the next counter. */
#define RUNTIME_COUNT "\x01"

struct runtime {
    const char *path;
    const char *noun; /* What a complaint on stderr calls the file. */
    void (*put_template)(struct writer *writer, const void *subject);
    const void *subject;
    size_t counter_count;
    LLVMValueRef model; /* A function of the module, whose target the new code shares. */
};

/* Refuses a module for another target, or one that counts already. */
caif_status runtime_check(LLVMModuleRef module, struct diagnostic *error);

/*
 * Makes the program append the filled template to the file when it ends. The counters are an array
 * of i64, with one to spare at its end. If memory runs out, the module is left as it was.
 */
caif_status runtime_add(LLVMModuleRef module, const struct runtime *runtime, LLVMValueRef *counters,
                        struct diagnostic *error);

/* The address of a counter. */
LLVMValueRef runtime_counter(LLVMValueRef counters, size_t index);

/* Adds one to the counter at an address. The function then writes memory, whatever it did. */
void runtime_build_increment(LLVMBuilderRef builder, LLVMValueRef counter);

#endif
