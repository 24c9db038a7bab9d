/* Whether a second version of a loop repays its run-time check and its size. */
#ifndef FUSE_LOOP_VERSION_COST_H
#define FUSE_LOOP_VERSION_COST_H

#include "fuse/loop/proposal.h"
#include "ir/frequency.h"

/* Why the proposal is not worth carrying out, if it is not. */
caif_reason version_cost_refusal(const struct job *job, const struct frequencies *frequencies,
                                 const struct proposal *proposal);

/* In instructions: the copy and the check. */
uint64_t version_added_size(const struct proposal *proposal);

#endif
