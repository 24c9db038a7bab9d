/*
 * Finds how often each node ran. A weight steers the search, and never decides what is legal.
 *
 * There are two sources. A back end prints the name of each IR block above its code, so a count
 * that is made part of that name survives code generation. And a program that was assembled from
 * the text has the same transfers of control in the same order, so counts can be tied to those.
 */
#ifndef MACHINE_TEXT_WEIGHTS_H
#define MACHINE_TEXT_WEIGHTS_H

#include "machine/text/listing.h"
#include "support/counted_block.h"

/* The counts of one function, as caif_exact_add_runs() takes them. */
struct stretch_counts {
    const uint64_t *runs;
    size_t stretch_count;
    struct stretch_counts *next; /* Of another function with the same name. */
};

struct function_counts {
    struct stretch_counts *candidates;
    bool is_stale; /* Set here, if the text defines the name and no candidate fits. */
};

/*
 * A weight for each of the listing's nodes, in its arena: at least 1, or 0 throughout a function
 * that has no count. NULL when the arena is exhausted. `counts` gives labels their
 * `struct function_counts`, which win over the comments; it may be NULL.
 */
uint64_t *find_measured_weights(struct listing *listing, const struct names *counts);

#endif
