/*
 * Separates a counted loop from an outer one that starts it again.
 *
 * Where the outer loop does nothing before the inner, LLVM gives the two one header, and the
 * counter becomes "either one more, or back to the start". Its back end then sees no counter, and
 * takes the inner loop to be no hotter than the outer. So it multiplies for each address, reloads
 * spilled bases, and scatters the inner loop's blocks. A header for the outer loop costs no
 * instruction.
 */
#ifndef FUSE_LOOP_SEPARATE_H
#define FUSE_LOOP_SEPARATE_H

#include "fuse/job.h"

/* False when memory runs out, with the function unchanged. */
bool separate_loops(const struct job *job);

#endif
