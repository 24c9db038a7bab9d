/* What each lane of a jammed body needs: which addresses are shared, and which values are data. */
#ifndef FUSE_LOOP_JAM_NEEDS_H
#define FUSE_LOOP_JAM_NEEDS_H

#include "fuse/loop/jam_body.h"

/* The serial part and what varies must be settled. */
void jam_find_needs(const struct jam_body *body);

#endif
