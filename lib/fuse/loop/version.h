/* Gives a loop a fast version, which runs when a check has shown that its accesses stay apart. */
#ifndef FUSE_LOOP_VERSION_H
#define FUSE_LOOP_VERSION_H

#include "fuse/job.h"

/*
 * Versions the innermost loops where that lets pairs form. The original blocks become the fast
 * version; the copy is marked so that nothing unrolls it. False, with valid IR, when memory runs
 * out.
 */
bool version_loops(const struct job *job);

#endif
