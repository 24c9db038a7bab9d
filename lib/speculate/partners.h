/*
 * The loads that a load might join in another block, and the pairs that blocks have already.
 *
 * Those pairs are a forecast of the planner's, made when a block first matters. When memory runs
 * out, the forecast has fewer pairs, and the mover's arena shows it.
 */
#ifndef SPECULATE_PARTNERS_H
#define SPECULATE_PARTNERS_H

#include "speculate/mover.h"

/* Sets the partner to a load of the same bytes that has moved to the target, if there is one. */
bool partners_find_moved_twin(struct mover *mover, struct proposal *proposal);

/* Sets the partner to the target's best load to fuse with, if it has any. A spare one is best. */
bool partners_find(struct mover *mover, struct proposal *proposal);

/* A load of the same bytes in the other arm of a target that has two, or NULL. */
LLVMValueRef partners_find_twin(struct mover *mover, const struct proposal *proposal);

/* Whether a load's block has as many pairs without it. */
bool partners_is_spare(struct mover *mover, LLVMValueRef load);

/* Notes what a settled proposal does to the pairs. Call it before the rewrite. */
void partners_commit(struct mover *mover, const struct proposal *proposal);

#endif
