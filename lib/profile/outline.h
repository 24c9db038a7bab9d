/* A function as a profile sees it: its identity, and its blocks in their order in the IR. */
#ifndef PROFILE_OUTLINE_H
#define PROFILE_OUTLINE_H

#include <llvm-c/Types.h>

#include "profile/format.h"
#include "support/map.h"

struct outline_block {
    LLVMBasicBlockRef block;
    LLVMValueRef terminator;
    size_t width; /* Its number of counts. */
};

struct outline {
    LLVMValueRef function;
    struct identity identity;
    struct outline_block *blocks;
    size_t block_count;
    struct map by_block; /* To its struct outline_block. */
};

/* Whether the module gives a function code, and that code can take counters. */
bool outline_is_countable(LLVMValueRef function);

/* Without the checksum. */
struct identity outline_identify(LLVMValueRef function);

/* Describes a countable function, in `arena`. False when memory runs out. */
bool outline_make(struct outline *outline, struct arena *arena, LLVMValueRef function);

/* The number of the block that an edge leads to. */
size_t outline_successor(const struct outline *outline, const struct outline_block *block,
                         unsigned edge);

#endif
