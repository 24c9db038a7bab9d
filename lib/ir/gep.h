/* Walks the indices of a getelementptr, be it an instruction or a constant. */
#ifndef IR_GEP_H
#define IR_GEP_H

#include "ir/module.h"

enum gep_kind {
    GEP_ELEMENTS, /* It steps over `value` elements of `type`, and need not stay in its array. */
    GEP_FIELD,    /* It adds `field_offset_bytes`. */
    GEP_OPAQUE, /* A lane, which need not lie on a byte, or a field of no fixed place. Stop here. */
};

/* Zero it to start a walk. */
struct gep_index {
    enum gep_kind kind;
    unsigned position; /* Among the operands. */
    LLVMValueRef value;
    LLVMTypeRef type; /* Of what it selects. Its size is fixed if the source element type's is. */
    uint64_t field_offset_bytes;
};

/* Moves on to the next index. False if there is none. */
bool gep_next_index(const struct ir_module *ir, LLVMValueRef gep, struct gep_index *index);

#endif
