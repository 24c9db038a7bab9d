/*
 * How many registers a loop needs, for choosing how far to unroll or jam it.
 *
 * Build the function's liveness once, and measure all its loops before changing any: the snapshot
 * names values that a rewrite may delete.
 */
#ifndef FUSE_DEMAND_H
#define FUSE_DEMAND_H

#include "fuse/liveness.h"

/* Each is counted by register file. */
struct demand {
    int invariant[REGISTER_FILE_COUNT]; /* Used inside but made outside; large constants too. */
    int carried[REGISTER_FILE_COUNT];   /* The header's phis. */
    int peak[REGISTER_FILE_COUNT]; /* The most that are live at once, both of those included. */

    /* Live across the loop but unused in it, and not in `peak`. They can be spilled around it,
     * which costs a store and a load each time that it is entered. */
    int passing[REGISTER_FILE_COUNT];

    size_t size; /* Instructions, less phis and debug intrinsics. */
};

/* How many registers of a file the allocator can hand out. */
static inline int registers_available(enum register_file file)
{
    return file == REGISTERS_FLOAT ? 32 : 28;
}

/* Measures a loop or a whole nest, whose header is the first block. False when memory runs out. */
bool demand_measure(struct demand *demand, const struct liveness *liveness,
                    const LLVMBasicBlockRef *blocks, size_t count);

#endif
