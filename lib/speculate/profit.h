/* Whether a proposal pays. Each answer is the reason why it does not, if it does not. */
#ifndef SPECULATE_PROFIT_H
#define SPECULATE_PROFIT_H

#include "speculate/mover.h"

/* Sets the probability, and judges what does not depend on the place. */
caif_reason profit_of_target(struct mover *mover, struct proposal *proposal);

/* Judges the rest, once the proposal is settled. It may lower the probability. */
caif_reason profit_of_place(struct mover *mover, struct proposal *proposal);

/* Charges a proposal to the registers. Call it before the rewrite. */
void profit_commit(struct mover *mover, const struct proposal *proposal);

#endif
