/* Makes the functions that define new instructions, and calls them. */
#ifndef ISE_REWRITE_DEFINE_H
#define ISE_REWRITE_DEFINE_H

#include "ise/scalar.h"
#include "support/map.h"

#include <llvm-c/Core.h>

struct definitions {
    struct arena *arena;
    LLVMModuleRef module;
    LLVMBuilderRef builder; /* For their bodies. It never has a source location. */
    VECTOR(struct dialect *) dialects;
    struct dialect *dialect; /* The current caller's. */
};

/* Makes what is found from now on suit calls from `caller`. False when memory runs out. */
bool definitions_enter(struct definitions *definitions, LLVMValueRef caller);

/*
 * The function for an instance's instruction. It is defined on first use, from the nodes' values,
 * so those must still exist. NULL when memory runs out.
 */
LLVMValueRef definitions_find(struct definitions *definitions, const struct instance *instance,
                              uint32_t lane_count);

/* Builds a call. `results` gets a value for each of the `output_count` outputs. */
void definition_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments,
                     LLVMValueRef *results, uint32_t output_count);

/* These build an access to one lane of a port's value. */
LLVMValueRef lane_read(LLVMBuilderRef builder, LLVMValueRef vector, uint32_t lane);
LLVMValueRef lane_write(LLVMBuilderRef builder, LLVMValueRef vector, uint32_t lane,
                        LLVMValueRef value);

#endif
