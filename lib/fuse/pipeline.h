/* All the passes, in order. */
#ifndef FUSE_PIPELINE_H
#define FUSE_PIPELINE_H

#include "fuse/job.h"

/* False when memory runs out. The function is valid, and means what it did, either way. */
bool pipeline_run(const struct job *job);

#endif
