/* All the passes, in order. */
#ifndef OPTIMIZER_PIPELINE_H
#define OPTIMIZER_PIPELINE_H

#include "fuse/job.h"

/* False when memory runs out. The function is valid, and means what it did, either way. */
bool pipeline_run(const struct job *job);

/* The same with the motion of loads as its only pass. */
bool pipeline_speculate(const struct job *job);

#endif
