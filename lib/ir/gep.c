#include "ir/gep.h"

bool gep_next_index(const struct ir_module *ir, LLVMValueRef gep, struct gep_index *index)
{
    if (++index->position >= (unsigned)LLVMGetNumOperands(gep)) {
        return false;
    }
    index->value = LLVMGetOperand(gep, index->position);

    LLVMTypeRef outer = index->type;
    if (index->position == 1) {
        index->kind = GEP_ELEMENTS;
        index->type = LLVMGetGEPSourceElementType(gep);
    } else if (LLVMGetTypeKind(outer) == LLVMArrayTypeKind) {
        index->kind = GEP_ELEMENTS;
        index->type = LLVMGetElementType(outer);
    } else if (LLVMGetTypeKind(outer) == LLVMStructTypeKind && ir_has_fixed_size(outer)) {
        unsigned field = (unsigned)LLVMConstIntGetZExtValue(index->value);
        index->kind = GEP_FIELD;
        index->type = LLVMStructGetTypeAtIndex(outer, field);
        index->field_offset_bytes = LLVMOffsetOfElement(ir->layout, outer, field);
    } else {
        index->kind = GEP_OPAQUE;
    }
    return true;
}
