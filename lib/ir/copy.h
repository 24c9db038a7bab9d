/*
 * Copies of blocks, with a map from each original value to what stands for it in the copy.
 *
 * Only copy_prepare and copy_substitute allocate, and neither changes the IR, so a pass can get all
 * its memory before its first change. To give an isolated loop (ir/isolate.h) a twin:
 *
 *     copy_prepare(&copy, arena, loop->blocks.items, loop->blocks.count);
 *     copy_substitute_block(&copy, preheader, twin_preheader);
 *     copy_build(&copy, builder, loop->header, "twin");
 *     copy_join_exits(&copy);
 *
 * Copies keep their metadata and source locations, but say nothing of a debugger's variables.
 */
#ifndef IR_COPY_H
#define IR_COPY_H

#include "ir/module.h"
#include "support/map.h"
#include "support/vector.h"

struct copy {
    struct arena *arena;
    VECTOR(struct image *) blocks;
    VECTOR(struct image *) instructions; /* Block by block, less debug intrinsics. */
    struct map images;                   /* Value -> struct image. */
};

/* Whether the blocks may exist twice. */
bool copy_is_possible(const LLVMBasicBlockRef *blocks, size_t count);

/* Whether they declare a `noalias` scope, which would be false of two copies that both run. */
bool copy_declares_scope(const struct ir_module *ir, const LLVMBasicBlockRef *blocks, size_t count);

/*
 * Lists what the blocks hold now, which must stay until the copy is built. What is added later is
 * not copied. `count` may be zero. False when memory runs out.
 */
bool copy_prepare(struct copy *copy, struct arena *arena, const LLVMBasicBlockRef *blocks,
                  size_t count);

/*
 * Makes the copy use `replacement` wherever the original uses `value`, which is then not copied.
 * It cannot fail for a value that was listed or substituted before. False when memory runs out.
 */
bool copy_substitute(struct copy *copy, LLVMValueRef value, LLVMValueRef replacement);

/* Likewise for a block. A listed block's instructions are copied to the end of its replacement. */
bool copy_substitute_block(struct copy *copy, LLVMBasicBlockRef block,
                           LLVMBasicBlockRef replacement);

/*
 * Builds the copy in new blocks called `name`, placed before `position`. Nothing leads to it yet.
 * Its phis have entries only for listed and substituted blocks. Its edges out of the listed blocks
 * lead where the original's do, unless that block was substituted.
 */
void copy_build(struct copy *copy, LLVMBuilderRef builder, LLVMBasicBlockRef position,
                const char *name);

/* Gives the phis at the ends of those edges their entries. Substituted blocks are left alone. */
void copy_join_exits(const struct copy *copy);

/*
 * Instead of copy_build: copies one listed instruction to where the builder stands, with its
 * operands as they are mapped so far. The copy of a phi has no entries.
 */
LLVMValueRef copy_build_instruction(struct copy *copy, LLVMBuilderRef builder,
                                    LLVMValueRef instruction);

/* What stands for a value in the copy. Where nothing does, that is the value itself. */
LLVMValueRef copy_of(const struct copy *copy, LLVMValueRef value);

LLVMBasicBlockRef copy_of_block(const struct copy *copy, LLVMBasicBlockRef block);

#endif
