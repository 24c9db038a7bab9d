#include "ir/metadata.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* The C API makes no distinct nodes, but a node that comes to refer to itself turns into one. */
LLVMMetadataRef metadata_distinct(LLVMContextRef context, LLVMMetadataRef *operands, size_t count)
{
    operands[0] = LLVMTemporaryMDNode(context, NULL, 0);
    LLVMMetadataRef node = LLVMMDNodeInContext2(context, operands, count);
    LLVMMetadataReplaceAllUsesWith(operands[0], node);
    return node;
}

bool metadata_append(const struct ir_module *ir, struct arena *arena, LLVMValueRef instruction,
                     enum metadata kind, const LLVMMetadataRef *items, size_t count)
{
    if (count == 0) {
        return true;
    }
    LLVMValueRef old = ir_metadata(ir, instruction, kind);
    size_t kept = old ? LLVMGetNumOperands(old) : 0;
    LLVMMetadataRef *operands = ARENA_NEW(arena, LLVMMetadataRef, kept + count);
    if (!operands) {
        return false;
    }

    for (unsigned index = 0; index < kept; index++) {
        operands[index] = LLVMValueAsMetadata(LLVMGetOperand(old, index));
    }
    memcpy(operands + kept, items, count * sizeof *items);
    LLVMMetadataRef list = LLVMMDNodeInContext2(ir->context, operands, kept + count);
    LLVMSetMetadata(instruction, ir->metadata_kinds[kind], LLVMMetadataAsValue(ir->context, list));
    return true;
}

LLVMValueRef metadata_of_global(const struct ir_module *ir, LLVMValueRef global, enum metadata kind)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    LLVMValueRef node = NULL;
    for (unsigned index = 0; index < count; index++) {
        if (LLVMValueMetadataEntriesGetKind(entries, index) == ir->metadata_kinds[kind]) {
            node = LLVMMetadataAsValue(ir->context,
                                       LLVMValueMetadataEntriesGetMetadata(entries, index));
        }
    }
    LLVMDisposeValueMetadataEntries(entries);
    return node;
}
