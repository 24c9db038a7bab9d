/* Profitability: whether a legal pair is worth making, and whether it is worth packing. */
#ifndef FUSE_COST_H
#define FUSE_COST_H

#include "fuse/draft.h"
#include "fuse/step.h"

struct preference {
    uint32_t cost; /* Only for comparing candidates. */
    bool is_contiguous;
};

struct preference cost_preference(struct addresses *addresses, const struct candidate *candidate);

/* Why a legal move, checked against the draft, should not be made; if it should not. */
caif_reason cost_of_pairing(const struct job *job, const struct surroundings *surroundings,
                            struct draft *draft, const struct step *step, const struct move *move);

/* Decides between packing and clustering, and on anchoring, once the block's pairs are chosen. */
void cost_choose_packing(const struct job *job, const struct surroundings *surroundings,
                         const struct tally *tally, struct step *step);

#endif
