/*
 * How likely a load is to be needed from the end of a block: the backward dataflow of Carbonara, Hu
 * and Zhang, "Speculative Load Motion using Natural Language Hints", section 2.4.
 *
 * The need is one at the load and at any plain load of the same address, zero at exits and where
 * the address is defined anew, and elsewhere the weighted average over the successors.
 */
#ifndef SPECULATE_ODDS_NEED_H
#define SPECULATE_ODDS_NEED_H

#include "speculate/odds/reach.h"

enum horizon {
    HORIZON_CALL,  /* At any time until the function returns. */
    HORIZON_VISIT, /* Before the block ends again. A load that moves there runs at each visit. */
};

struct needs {
    struct reach reach;
    size_t most_ways;     /* That a query follows. What lies further off counts as not needed. */
    struct map groups;    /* A plain load -> those of its address. */
    struct map members;   /* A group and a block that holds one of its loads -> the group. */
    size_t *last_leading; /* By order: the order of the last block that may lead to this one. */
};

/*
 * Notes where each address is loaded now. A load that moves later is still needed where it stood.
 * None may be deleted while `needs` is in use. False when memory runs out.
 */
bool needs_find(struct needs *needs, struct arena *arena, const struct odds *odds);

/*
 * The computations and loads that lead to the address, as far as they have not yet run at `block`,
 * count as part of the load. If memory runs out the answer is too low, and the arena shows it.
 */
double need_of(struct needs *needs, LLVMValueRef load, LLVMBasicBlockRef block,
               enum horizon horizon);

/* The chance of coming from the end of one block to another, whatever the addresses. */
double need_of_block(struct needs *needs, LLVMBasicBlockRef goal, LLVMBasicBlockRef block,
                     enum horizon horizon);

#endif
