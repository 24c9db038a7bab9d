/* Whether the control flow of a nest allows jamming: it is counted, ends, and can be copied. */
#ifndef FUSE_LOOP_JAM_SHAPE_H
#define FUSE_LOOP_JAM_SHAPE_H

#include "fuse/loop/jam_body.h"

/* Needs the body's `ir` and `root`, and finds its `counter`. */
caif_reason jam_shape_refusal(struct jam_body *body);

#endif
