/* What the rest of a function means for the registers of one block. */
#ifndef FUSE_SURROUNDINGS_H
#define FUSE_SURROUNDINGS_H

#include "fuse/demand.h"
#include "ir/loops.h"

enum {
    SAVED_REGISTERS = 12 /* In each file. */
};

/* A snapshot of a function, made when it is first needed. Set `function` and zero the rest. */
struct atlas {
    LLVMValueRef function;
    bool is_built;
    struct arena arena;
    struct loops loops;
    struct liveness liveness;
    struct map demands; /* Innermost loop -> struct demand. */
};

struct surroundings {
    struct live_values at_end;
    const struct loop *loop;     /* The block's, if that has no loop inside it; else NULL. */
    const struct demand *demand; /* That loop's. */
};

/* False when memory runs out. */
bool surroundings_find(struct surroundings *surroundings, struct atlas *atlas,
                       LLVMBasicBlockRef block);

/* Of some values that are live through the block and unused in it, how many keep a register. */
int surroundings_resident(const struct surroundings *surroundings, enum register_file file,
                          int passing);

#endif
