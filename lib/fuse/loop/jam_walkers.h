/*
 * A pointer that an inner loop walks and an outer loop carries on, as in `sum += *weight++ * x[k]`,
 * seems to chain the outer iterations. Computing where the walk ends makes it a plain induction.
 */
#ifndef FUSE_LOOP_JAM_WALKERS_H
#define FUSE_LOOP_JAM_WALKERS_H

#include "ir/loops.h"
#include "ir/module.h"

/*
 * Does so for the inductions of `loop`, if its parent cannot change how far they go. Call it on
 * inner loops first. It changes no edge, deletes nothing and cannot fail.
 */
void jam_close_walkers(const struct ir_module *ir, const struct loop *loop);

#endif
