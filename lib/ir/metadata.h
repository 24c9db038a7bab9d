/* Makes and finds metadata nodes for which LLVM's C API has no single call. */
#ifndef IR_METADATA_H
#define IR_METADATA_H

#include "ir/module.h"
#include "support/arena.h"

/* A node that equals no other. It sets the first operand, which becomes the node itself. */
LLVMMetadataRef metadata_distinct(LLVMContextRef context, LLVMMetadataRef *operands, size_t count);

/* Adds items to an instruction's list of one kind. False when memory runs out. */
bool metadata_append(const struct ir_module *ir, struct arena *arena, LLVMValueRef instruction,
                     enum metadata kind, const LLVMMetadataRef *items, size_t count);

/* That of a function or a variable; NULL if it has none of the kind. */
LLVMValueRef metadata_of_global(const struct ir_module *ir, LLVMValueRef global,
                                enum metadata kind);

#endif
