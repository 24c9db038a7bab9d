/*
 * Takes accesses to fixed addresses out of innermost loops. LLVM has done so where it could, so
 * what is left was freed by a run-time check or by our alias analysis.
 */
#ifndef FUSE_LOOP_LIFT_H
#define FUSE_LOOP_LIFT_H

#include "fuse/job.h"

/*
 * Loads an unchanging value once before its loop, and keeps an accumulator in a register until the
 * loop ends. False, with valid IR, when memory runs out.
 */
bool lift_invariants(const struct job *job);

#endif
