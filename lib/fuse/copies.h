/*
 * Writes short copies of memory as loads and stores that can pair.
 *
 * The back end makes a structure's assignment into load, store, load, store, and by then has
 * forgotten that source and destination cannot overlap in part. Here the loads go two by two.
 */
#ifndef FUSE_COPIES_H
#define FUSE_COPIES_H

#include "fuse/job.h"

void copies_expand(const struct job *job);

#endif
