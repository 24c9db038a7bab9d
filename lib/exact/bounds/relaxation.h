/*
 * A block without its registers and copies, and with every candidate free to fuse or not. Each
 * rewriting of the block gives a schedule of this that costs no more.
 */
#ifndef EXACT_BOUNDS_RELAXATION_H
#define EXACT_BOUNDS_RELAXATION_H

#include "exact/bounds.h"

/* One way for two operations to share a slot, whichever goes first. */
struct link {
    uint32_t earlier; /* In the block. */
    uint32_t later;
    struct execution execution;
};

/* An operation. Its cycles are the least that any schedule has. */
struct task {
    struct execution alone;
    uint32_t *links; /* Indices of those that it is part of. */
    uint32_t link_count;

    uint32_t earliest_issue;
    uint32_t earliest_result;
    uint32_t least_latency;
    uint32_t tail_cycles; /* From its issue to the block's end. */
};

struct relaxation {
    struct arena *arena;
    const struct cost_model *model;
    const struct precedence *precedence;

    struct task *tasks;   /* By instruction. That of a copy is zero. */
    uint32_t *operations; /* The indices of the others, in order. */
    uint32_t operation_count;
    struct link *links;
    uint32_t link_count;

    uint32_t most_pairs;
    uint32_t copy_slots; /* Those that forced copies take. */
};

static inline uint32_t other_end(const struct link *link, uint32_t index)
{
    return link->earlier == index ? link->later : link->earlier;
}

static inline uint32_t slots_with(const struct relaxation *relaxation, uint32_t pairs)
{
    return relaxation->operation_count - pairs + relaxation->copy_slots;
}

static inline uint64_t divide_up(uint64_t dividend, uint64_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

/* No worse than either. */
static inline struct execution better_of_executions(struct execution one, struct execution other)
{
    return (struct execution){
        .unit = one.unit == other.unit ? one.unit : RISCV_UNIT_SYSTEM, /* It holds only a slot. */
        .latency_cycles = (uint8_t)min_u64(one.latency_cycles, other.latency_cycles),
    };
}

/* arithmetic.c. The bytes of the operations, each in the registers that suit it best. */
uint64_t sum_shortest_lengths(const struct routine *routine, const struct routine_block *block);

/* relaxation.c. False when out of memory. */
bool relax_block(struct arena *arena, const struct cost_model *model,
                 const struct precedence *precedence, const struct candidates *candidates,
                 struct relaxation *relaxation);

/* matching.c. No fewer than the most links that share no task. The arena tells of failure. */
uint32_t bound_matching(const struct relaxation *relaxation);

/* copies.c */

/* How many copies the block needs, because fixed registers want a value where it is not made. */
uint32_t count_forced_copies(const struct precedence *precedence);

/* How many slots those add, at least, given that a copy can be half of a pair. */
uint32_t count_copy_slots(const struct rule_set *rules, const struct precedence *precedence);

/* No worse than an operation's execution, whether it is alone or fused with a copy. */
struct execution execution_beside_copies(const struct rule_set *rules,
                                         const struct machine_instruction *operation);

#endif
