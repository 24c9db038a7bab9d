/*
 * The flow-sensitive refinement. Values are in SSA form, so only memory blurs the order of events.
 * For each load of a pointer this seeks the stores that can reach it, and if it finds them all, the
 * load becomes a copy of what they store. Solving again then sharpens all that depends on the load.
 */
#ifndef ALIAS_POINTS_FLOW_H
#define ALIAS_POINTS_FLOW_H

#include "alias/points/summaries.h"

/* Rewrites the constraints that `solution` solves. Sets `has_changed` if any load was replaced. */
enum outcome flow_refine(struct constraints *constraints, const struct solution *solution,
                         const struct summaries *summaries, struct sets *sets, bool *has_changed);

#endif
