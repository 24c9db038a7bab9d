/*
 * How much code the loop passes may add. Each asks before it copies anything, and then pays.
 * Sizes are counted in IR instructions.
 */
#ifndef FUSE_LOOP_GROWTH_H
#define FUSE_LOOP_GROWTH_H

#include "fuse/job.h"
#include "ir/frequency.h"
#include "ir/loops.h"

/* The size of a loop or a whole nest. Debug intrinsics do not count, so -g changes no decision. */
uint64_t growth_size(const struct loop *loop);

/*
 * Whether a loop or a nest is likely to be where its program's time goes, and to run long. With a
 * profile, that is a hot one. Without, it calls nothing, is deep or much of its function, and
 * handles floating point or plain arrays in a small module. Kernels have a far larger budget.
 */
bool growth_is_kernel(const struct job *job, const struct frequencies *frequencies,
                      const struct loop *loop);

/* Why a loop or a nest may not grow by `added`: optsize, loop-cold or growth. */
caif_reason growth_refusal(const struct job *job, const struct frequencies *frequencies,
                           const struct loop *loop, uint64_t added);

void growth_spend(const struct job *job, uint64_t added);

#endif
