/*
 * Deletes unused loads and unused arithmetic. The back end would do the same, but it cannot drop
 * half of a packed pair, and a dead load would take a live one's partner.
 */
#ifndef FUSE_PRUNE_H
#define FUSE_PRUNE_H

#include <llvm-c/Types.h>

void prune_dead_code(LLVMValueRef function);

#endif
