/*
 * Finds how often each node ran, from the comments that a profile leaves in assembly.
 *
 * A back end prints the name of each IR block above its code, so a count that is made part of that
 * name survives code generation. A weight steers the search and never decides what is legal.
 */
#ifndef MACHINE_TEXT_WEIGHTS_H
#define MACHINE_TEXT_WEIGHTS_H

#include "machine/text/listing.h"

/* A counted block is named with this, its count and a dot. LLVM may append a number. */
#define COUNTED_BLOCK_PREFIX "caif.runs."

/* Higher counts are taken for this, so that no sum of costs overflows. */
#define MOST_WEIGHT (UINT64_C(1) << 40)

/*
 * A weight for each of the listing's nodes, in its arena: at least 1, or 0 throughout a function
 * that has no count. NULL when the arena is exhausted.
 */
uint64_t *find_measured_weights(struct listing *listing);

#endif
