/* Orders a block in which each group, and each instance outside the groups, is one unit. */
#ifndef ISE_REWRITE_ORDER_H
#define ISE_REWRITE_ORDER_H

#include "ise/simd.h"

/* A unit goes by the position of its last node. A node outside all instances is its own unit. */
struct unit {
    const struct instance *const *lanes;
    uint32_t lane_count; /* One for a scalar instance, zero for a plain node. */
};

struct block_order {
    struct unit *units;       /* By position. */
    struct node_set sequence; /* Of the units. */
    bool has_cycle;           /* The sequence then lacks some. */
};

/*
 * Takes the earliest unit that waits for no other, over and over. So nothing rises: a unit stays at
 * its last node, and only what depends on it sinks. The instances must not overlap. False when
 * memory runs out.
 */
bool order_block(struct block_order *order, struct arena *arena, const struct flow_block *block,
                 const struct block_instances *instances, const struct block_groups *groups);

#endif
