/*
 * Unroll and jam: runs several iterations of a loop side by side, around one copy of the loops
 * inside it. Their sums are independent chains that a core can overlap, they share loads, and their
 * other accesses often lie next to each other. No operation is reassociated.
 *
 * jam_body.c decides what is legal, jam_order.c lays out the new body, jam_cost.c chooses the
 * factors, and jam_rewrite.c changes the IR.
 */
#ifndef FUSE_LOOP_JAM_H
#define FUSE_LOOP_JAM_H

#include "fuse/loop/jam_rewrite.h"

/* Leaves dead and repeated code behind. False, with valid IR, when memory runs out. */
bool jam_loops(const struct job *job);

/* A caller that has its own cost model, and must know what became of each loop. */
struct jam_client {
    void *context;

    /* The most lanes that a loop should get. Fewer than two leave it alone. */
    unsigned (*lanes_for)(void *context, const struct loop *loop);

    /* The body's own blocks may be deleted by now. False when memory runs out. */
    bool (*after_jam)(void *context, const struct jam_body *body, const struct jam_plan *plan,
                      const struct jam_layout *layout);
};

/* The same as jam_loops, but the client decides what is worth it, at any level. */
bool jam_loops_for(const struct job *job, const struct jam_client *client);

#endif
