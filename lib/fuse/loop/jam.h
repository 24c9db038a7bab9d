/*
 * Unroll and jam: runs several iterations of a loop side by side, around one copy of the loops
 * inside it. Their sums are independent chains that a core can overlap, they share loads, and their
 * other accesses often lie next to each other. No operation is reassociated.
 *
 * jam_body.c decides what is legal, jam_order.c lays out the new body, jam_cost.c chooses the
 * factors, and jam_rewrite.c changes the IR.
 */
#ifndef FUSE_LOOP_JAM_H
#define FUSE_LOOP_JAM_H

#include "fuse/job.h"

/* Leaves dead and repeated code behind. False, with valid IR, when memory runs out. */
bool jam_loops(const struct job *job);

#endif
