/* How far address arithmetic may move a pointer. */
#ifndef ALIAS_POINTS_OFFSETS_H
#define ALIAS_POINTS_OFFSETS_H

#include "alias/points/span.h"
#include "ir/module.h"

/* A pointer as another one plus an offset. */
struct displacement {
    LLVMValueRef base;
    struct span offsets;
};

/* What a `getelementptr` of one pointer may add to it. */
struct span offsets_of_step(const struct ir_module *ir, LLVMValueRef step);

/* Looks through a few such steps. At worst, the pointer is its own base. */
struct displacement offsets_from_base(const struct ir_module *ir, LLVMValueRef pointer);

#endif
