/* Carries out a settled proposal. It decides nothing, deletes nothing, and cannot fail. */
#ifndef SPECULATE_REWRITE_H
#define SPECULATE_REWRITE_H

#include "speculate/mover.h"

void rewrite_apply(struct mover *mover, const struct proposal *proposal);

#endif
