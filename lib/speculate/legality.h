/* Finds a legal place for a proposal in its target. The proofs themselves are in safety/. */
#ifndef SPECULATE_LEGALITY_H
#define SPECULATE_LEGALITY_H

#include "speculate/mover.h"

/* Unless it objects, it fills in the place, the chain and the tickets. It changes no IR. */
struct objection legality_settle(struct mover *mover, struct proposal *proposal);

/* Whether the load of a settled prefetch might fault, were it at the end of the target. */
bool legality_may_fault(struct mover *mover, const struct proposal *proposal);

/* Whether a twin could have the value of a load at the proposal's place. */
bool legality_twin_may_follow(struct mover *mover, const struct proposal *proposal);

#endif
