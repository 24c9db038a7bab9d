/*
 * Deletes the loads that the back end would delete. It cannot drop half of a packed pair, so such
 * a load would run for nothing, and would take a needed one's partner.
 */
#ifndef FUSE_PRUNE_H
#define FUSE_PRUNE_H

#include "fuse/job.h"

/* Deletes unused loads and unused arithmetic. */
void prune_dead_code(const struct job *job);

/* Deletes those too that only feed one another through phis. False when memory runs out. */
bool prune_dead_cycles(const struct job *job);

/*
 * Takes the uses from each load that repeats an earlier one of its block, as unrolling a stencil
 * makes them do. False when memory runs out.
 */
bool prune_repeated_loads(const struct job *job);

/* Whether a load has metadata by which it may give poison where its twin gives a value. */
bool prune_load_constrains_value(const struct ir_module *ir, LLVMValueRef load);

#endif
