/* The passes over a listing, in the order in which they run. */
#ifndef MACHINE_TEXT_PASSES_H
#define MACHINE_TEXT_PASSES_H

#include "machine/text/listing.h"
#include "support/diagnostic.h"

/* What the caller knows and the text does not say. */
struct promises {
    struct names by_symbol; /* Each record is an unsigned mask of enum caif_fact. */
    unsigned for_all;
    register_mask reserved;
};

struct text_error {
    const char *position; /* In the text, or NULL. */
    struct diagnostic reason;
};

/* Makes the statements and the symbols. False if the text is not RISC-V assembly. */
bool read_listing(struct listing *listing, struct text_error *error);

/* Decides which labels end a block, and freezes the instructions whose addresses matter. */
void classify_labels(struct listing *listing);

/* Makes the nodes and the functions. */
void build_flow(struct listing *listing, const struct promises *promises);

/* Whether a call may be to setjmp or one of its kin, whose second return has no edge. */
bool may_return_twice(const struct listing *listing, const struct statement *call);

/* Tells which accesses reach which parts of their function's frame. */
void analyse_frames(struct listing *listing, const struct promises *promises);

/* Gives each instruction its live registers. */
void find_liveness(struct listing *listing);

/* All the passes after the first. Each may count on those before it, unless memory has run out. */
static inline void analyse_listing(struct listing *listing, const struct promises *promises)
{
    classify_labels(listing);
    build_flow(listing, promises);
    if (!listing->arena.exhausted) {
        analyse_frames(listing, promises);
        find_liveness(listing);
    }
}

#endif
