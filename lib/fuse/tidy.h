/*
 * Removes what copying loops leaves behind, so that the planner and its estimate of registers see
 * the code that will run. It is meant for functions that a loop pass has changed.
 */
#ifndef FUSE_TIDY_H
#define FUSE_TIDY_H

#include "fuse/job.h"

/*
 * Deletes unused cycles of phis and phis with one value; and within each block repeated arithmetic,
 * loads of what was just stored, and stores that are overwritten unread. Blocks and edges stay.
 * False when memory runs out.
 */
bool tidy_function(const struct job *job);

#endif
