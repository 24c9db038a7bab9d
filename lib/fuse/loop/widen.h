/* Makes `for (unsigned i = 0; i < size; i++)` a counted loop, where `size` has 64 bits. */
#ifndef FUSE_LOOP_WIDEN_H
#define FUSE_LOOP_WIDEN_H

#include "fuse/job.h"

/* Leaves the narrow counters behind, often dead. False when memory runs out. */
bool widen_counters(const struct job *job);

#endif
