/*
 * Dynamic unrolling: doubles small innermost loops, so that accesses of successive iterations
 * come to lie in one block. Every other loop stays as it was.
 */
#ifndef FUSE_UNROLL_H
#define FUSE_UNROLL_H

#include "fuse/job.h"

/* May leave dead instructions. False when memory runs out; each loop is then doubled or untouched.
 */
bool unroll_loops(const struct job *job);

#endif
