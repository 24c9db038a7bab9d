/*
 * Decides whether a rewriting does what its routine does, by the contract in machine/routine.h.
 *
 * It trusts the original's edges, slots, stack offsets and flags, and nothing of the rewriting. It
 * needs no liveness: a location that holds the wrong value is a fault only when it is read.
 */
#ifndef MACHINE_CHECK_ALLOCATION_H
#define MACHINE_CHECK_ALLOCATION_H

#include "machine/check/fault.h"
#include "machine/routine.h"

/*
 * Of `rewriting` it reads only the edges and the instructions, without their flags and frame
 * offsets, so it may have been read back from the output. Each `origin` is a claim to be proved.
 *
 * Unless the result is CHECK_PASSED, `why` gets a phrase that names the fault. It counts blocks and
 * instructions from 1: operations in the original's order, and copies in the rewriting's.
 */
enum check_fault check_routine(const struct routine *original, const struct routine *rewriting,
                               struct diagnostic *why);

#endif
