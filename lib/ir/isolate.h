/*
 * Gives a loop one way in and one way out, so that it can be copied or replaced without looking
 * further. Nothing here allocates or changes what the function does.
 *
 * The new blocks lie outside the loop, but inside any loop around it, whose description then lacks
 * them. A loop's own description stays true.
 */
#ifndef IR_ISOLATE_H
#define IR_ISOLATE_H

#include "ir/loops.h"

/* Whether the loop has one latch, whose conditional branch is the only way out. */
bool isolate_is_possible(const struct loop *loop);

/*
 * Puts a new block, which only jumps to the header, on all edges into a loop that has one latch and
 * may be copied. The header's phis are replaced if there were several such edges, and kept if not.
 */
LLVMBasicBlockRef isolate_entry(LLVMBuilderRef builder, const struct loop *loop, const char *name);

/* The same, unless the loop is entered from a block that already only jumps to the header. */
LLVMBasicBlockRef isolate_preheader(LLVMBuilderRef builder, const struct loop *loop,
                                    const char *name);

/*
 * Puts a new block on the way out of a loop that can be isolated. Code after the loop then sees the
 * loop's values only through the phis of that block. All other phis are kept.
 */
LLVMBasicBlockRef isolate_exit(LLVMBuilderRef builder, const struct loop *loop, const char *name);

#endif
