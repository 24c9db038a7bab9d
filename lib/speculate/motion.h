/*
 * Speculative load motion: moves loads into dominating blocks, or prefetches their lines there.
 *
 * It runs before the planner, which makes pairs of the neighbours that it leaves. It changes no
 * edge, and deletes nothing until its analyses are done with the function.
 */
#ifndef SPECULATE_MOTION_H
#define SPECULATE_MOTION_H

#include "fuse/job.h"

/* Marks each load that moved, and its partner, with METADATA_SPECULATED. False without memory. */
bool motion_run(const struct job *job);

/* Takes the marks off, and keeps the back end from sinking those loads that were not packed. */
void motion_finish(const struct job *job);

#endif
