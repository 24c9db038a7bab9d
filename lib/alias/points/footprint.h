/*
 * Adds up what instructions do, into one summary.
 *
 * In the summary of a function, memory that is reached from a parameter stays relative to it, and
 * each call puts its own argument there. So one caller's memory does not burden another's call.
 */
#ifndef ALIAS_POINTS_FOOTPRINT_H
#define ALIAS_POINTS_FOOTPRINT_H

#include "alias/points/summaries.h"

/* From where the instructions are seen. */
enum viewpoint {
    VIEW_INSIDE,      /* From their own function. */
    VIEW_FROM_CALLER, /* Their function's frame is out of sight, and its parameters are relative. */
    VIEW_OF_CYCLE,    /* Likewise the frame; but functions that recur share no parameters. */
};

struct footprint {
    const struct constraints *constraints;
    const struct solution *solution;
    struct sets *sets;
    const struct summary *functions; /* For each object. */

    enum viewpoint viewpoint;
    struct draft reads;
    struct draft writes;
    unsigned promises;
};

/* Set the first four fields before. */
void footprint_start(struct footprint *footprint, enum viewpoint viewpoint);

void footprint_add(struct footprint *footprint, LLVMValueRef instruction);

/* Whether nothing is left to lose. */
bool footprint_is_total(const struct footprint *footprint);

struct summary footprint_finish(struct footprint *footprint);

#endif
