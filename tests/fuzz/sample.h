/* A module for the targets whose input guides the work on IR. */
#ifndef FUZZ_SAMPLE_H
#define FUZZ_SAMPLE_H

#include <caif/options.h>
#include <llvm-c/Types.h>

/* A loop with a named branch, in a context of its own. */
LLVMModuleRef sample_create(void);

/* Requires that the optimizer succeeds and leaves a valid module. `options` may be NULL. */
void sample_optimize(LLVMModuleRef module, const caif_options *options);

void sample_destroy(LLVMModuleRef module);

#endif
