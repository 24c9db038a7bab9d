/*
 * Choosing the pairs of one block: what the two ways of doing it share.
 *
 * Loads are chosen before stores: a store's chain moves a pair of loads whole, but could part one
 * that is not yet made. Each accepted step is made in the draft at once, so later ones build on it.
 */
#ifndef FUSE_CHOOSER_H
#define FUSE_CHOOSER_H

#include "fuse/draft.h"
#include "fuse/plan.h"

enum {
    CHOOSER_REFUSALS_PER_HEAD = 8 /* Each costs a pass over a catalyst. */
};

struct chooser {
    struct plan *plan;
    const struct job *job;
    struct alias_analysis alias;
    struct hoister hoister;
    struct move move;

    struct arena arena; /* Of the block, like all below. */
    struct pair_scan scan;
    struct surroundings surroundings;
    struct draft draft;
};

/* Whether an access is of the given kind, has no partner yet, and is not an unused load. */
bool chooser_is_available(const struct chooser *chooser, const struct scanned_access *scanned,
                          caif_mod_ref effect);

/* Advances to the head's next tail that is available and would fuse. False after the last. */
bool chooser_next_tail(struct chooser *chooser, struct candidate *candidate);

/* The best step for two accesses as the draft now stands, where they may have changed places. */
struct step chooser_consider(struct chooser *chooser, const struct scanned_access *first,
                             const struct scanned_access *second);

/* Adds the step just considered, which does something. This and the rest fail on lack of memory. */
bool chooser_accept(struct chooser *chooser, const struct step *step);

/* As the paper does: each head in turn takes the first tail that will do. */
bool choose_first_come(struct chooser *chooser, caif_mod_ref effect);

/* As many pairs as it can find, and the closest in memory. */
bool choose_by_matching(struct chooser *chooser, caif_mod_ref effect);

#endif
