/*
 * Puts the jammed loops of a plan in front of the original, which then runs the iterations that
 * they leave, or all of them if the run-time check fails. If it can never run, it is deleted.
 */
#ifndef FUSE_LOOP_JAM_REWRITE_H
#define FUSE_LOOP_JAM_REWRITE_H

#include "fuse/loop/jam_cost.h"
#include "fuse/loop/overlap.h"

/*
 * Outdates the body, the root's description and those of the loops around and inside it. False,
 * with valid IR that does what it did, when memory runs out.
 */
bool jam_rewrite(struct jam_body *body, const struct jam_plan *plan, struct overlap_check *check);

#endif
