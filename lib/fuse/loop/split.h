/*
 * Splits the floating-point sums of an unrolled loop into several that run side by side, so that
 * no addition waits for the one before it. Only operations with the flag `reassoc` take part.
 */
#ifndef FUSE_LOOP_SPLIT_H
#define FUSE_LOOP_SPLIT_H

#include <llvm-c/Types.h>
#include <stdbool.h>

enum {
    SPLIT_MOST_LANES = 8
};

/*
 * `body` is a whole loop, with one entry, and an exit that nothing else leads to and that has no
 * phis. Its sums share `lanes` registers. False if none was split.
 */
bool split_sums(LLVMBuilderRef builder, LLVMBasicBlockRef body, unsigned lanes);

#endif
