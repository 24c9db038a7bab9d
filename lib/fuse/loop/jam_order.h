/*
 * The instructions of a jammed body, in order. The cost model reads the list, and the rewriter
 * builds it.
 */
#ifndef FUSE_LOOP_JAM_ORDER_H
#define FUSE_LOOP_JAM_ORDER_H

#include "fuse/loop/jam_body.h"

/* One lane's copy of an operation. */
struct jam_step {
    const struct jam_operation *operation;
    unsigned lane;
    const struct jam_step *twin; /* An earlier load of the same bytes, which stands for it. */
};

struct jam_order {
    const struct jam_body *body;
    unsigned lanes;
    bool merges_loads;
    size_t twin_count;

    struct jam_step *steps; /* The lockstep part, then the serial part lane by lane. */
    size_t count;
    const struct jam_step **by_lane; /* For each operation, a row of `lanes`. */
};

/* Where an access with a leader lies, from lane 0's leader. */
struct jam_place {
    const struct jam_operation *leader;
    unsigned strides; /* So many strides on, if the stride is not a constant. */
    int64_t offset_bytes;
};

/* What a value is in some lane: the result of a step, or else a value from outside the loop. */
struct jam_source {
    const struct jam_step *step;
    LLVMValueRef outside;
};

/* Set `body`, `lanes` and `merges_loads`, and zero the rest. False when memory runs out. */
bool jam_order_build(struct jam_order *order, struct arena *arena);

/* A carried phi stands for what the lane before hands on, which may come from outside the loop. */
struct jam_source jam_source_of(const struct jam_order *order, LLVMValueRef value, unsigned lane);

struct jam_place jam_place_of(const struct jam_step *access);

static inline size_t jam_position(const struct jam_order *order, const struct jam_step *step)
{
    return (size_t)(step - order->steps);
}

#endif
