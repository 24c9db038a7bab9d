/*
 * What code costs as it is written. The number depends on nothing but the instructions and their
 * order, so a result that is read back costs what the solver said.
 *
 * Size is the sum of `length_bytes`. Speed is `slot_weight * slots + cycles`, where:
 *
 *   1. Neighbours fuse as a decoder takes them, greedily from the block's first instruction. A pair
 *      is one *slot*, and so is each other instruction, an opaque one too.
 *   2. Slots issue in order from cycle 0, each as early as it can: no earlier than the one before,
 *      once its sources are ready, and when every resource that it holds has room.
 *   3. The sources are the registers read, and a reload's spill slot. One is ready `latency_cycles`
 *      after the slot that last wrote it issued, or at once if the block has not written it. Reuse
 *      of a register and the order of other memory accesses cost nothing.
 *   4. A pair waits for the sources of both halves, but for what the first gives the second. It has
 *      one unit and one latency, which holds for both results.
 *   5. `cycles` is the largest issue cycle plus latency, or 0 for an empty block.
 *
 * To issue a slot later never lets another issue sooner. So `cycles` is also the least over all
 * issue cycles that keep to the order, the latencies and the capacities, as clauses state it.
 */
#ifndef EXACT_COST_H
#define EXACT_COST_H

#include "machine/routine.h"
#include "rules/rules.h"

enum objective {
    OBJECTIVE_SPEED,
    OBJECTIVE_SIZE,
};

enum resource {
    RESOURCE_ISSUE, /* Every slot holds it for a cycle, so its capacity is the machine's width. */
    RESOURCE_INTEGER,
    RESOURCE_MULTIPLIER,
    RESOURCE_BRANCH,
    RESOURCE_LOAD,
    RESOURCE_STORE,
    RESOURCE_FLOAT,
    RESOURCE_FLOAT_ARITHMETIC,
    RESOURCE_FLOAT_DIVIDER,
    RESOURCE_COUNT,
};

enum {
    MOST_CAPACITY = 8
};

struct processor {
    uint8_t capacity[RESOURCE_COUNT]; /* From 1 to MOST_CAPACITY. */

    /* How long a unit holds a resource, from its issue cycle on. Ask held_cycles(). */
    uint8_t held_cycles[RISCV_UNIT_COUNT][RESOURCE_COUNT];
};

struct cost_model {
    enum objective objective;
    unsigned slot_weight;
    struct processor processor;
    const struct rule_set *rules; /* Borrowed. */
};

/* The model of the simulator's default core. */
struct cost_model default_cost_model(const struct rule_set *rules, enum objective objective);

/* How a slot executes. */
struct execution {
    uint8_t unit;           /* enum riscv_unit */
    uint8_t latency_cycles; /* At least 1. */
};

static inline bool same_execution(struct execution one, struct execution other)
{
    return one.unit == other.unit && one.latency_cycles == other.latency_cycles;
}

struct execution single_execution(const struct machine_instruction *instruction);

/* `is_fed`: the second reads the first's result. */
struct execution pair_execution(const struct rule *rule, const struct riscv_instruction *first,
                                const struct riscv_instruction *second, bool is_fed);

static inline unsigned held_cycles(const struct processor *processor, struct execution execution,
                                   unsigned resource)
{
    return (unsigned)min_u64(processor->held_cycles[execution.unit][resource],
                             execution.latency_cycles);
}

static inline uint64_t speed_cost(const struct cost_model *model, uint64_t slots, uint64_t cycles)
{
    return model->slot_weight * slots + cycles;
}

struct block_cost {
    uint64_t total; /* Under the model's objective, for one run of the block. */
    uint32_t slots;
    uint32_t cycles;
    uint32_t bytes;
};

/* When one instruction issues. */
struct issue {
    uint32_t cycle;
    bool is_second; /* It fuses with the one before it. */
};

/* Unless `issues` is NULL, also fills in one for each instruction. */
struct block_cost cost_of_block(const struct cost_model *model,
                                const struct machine_instruction *instructions, size_t count,
                                struct issue *issues);

/* What a block's total is multiplied by: its weight for speed, and 1 for size. */
uint64_t block_factor(const struct cost_model *model, const struct routine_block *block);

/* Saturates at UINT64_MAX. */
uint64_t cost_of_routine(const struct cost_model *model, const struct routine *routine);

#endif
