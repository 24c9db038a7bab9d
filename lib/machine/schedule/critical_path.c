/*
 * How long a region takes on a core with no limit but its dataflow. Order and registers do not
 * matter there, but pairs do: one waits for the sources of both halves, and gives both results
 * together.
 */
#include "machine/schedule/region.h"

/* Typical figures. They only weigh one path of a region against another. */
static const uint8_t latency_cycles[RISCV_UNIT_COUNT] = {
    [RISCV_UNIT_LOAD] = 3,           [RISCV_UNIT_STORE] = 1,         [RISCV_UNIT_ALU] = 1,
    [RISCV_UNIT_MULTIPLY] = 3,       [RISCV_UNIT_DIVIDE] = 18,       [RISCV_UNIT_BRANCH] = 1,
    [RISCV_UNIT_JUMP] = 1,           [RISCV_UNIT_INDIRECT_JUMP] = 1, [RISCV_UNIT_FLOAT_ADD] = 3,
    [RISCV_UNIT_FLOAT_MULTIPLY] = 4, [RISCV_UNIT_FLOAT_FMA] = 6,     [RISCV_UNIT_FLOAT_SIMPLE] = 2,
    [RISCV_UNIT_FLOAT_CONVERT] = 4,  [RISCV_UNIT_FLOAT_DIVIDE] = 12, [RISCV_UNIT_FLOAT_SQRT] = 16,
    [RISCV_UNIT_PREFETCH] = 1,       [RISCV_UNIT_ATOMIC] = 1,        [RISCV_UNIT_SYSTEM] = 1,
};

static unsigned longer(unsigned one, unsigned other)
{
    return one > other ? one : other;
}

static unsigned pair_latency(const struct region *region, const struct layout *layout,
                             unsigned first)
{
    const struct operation *leader = &layout->operations[first];
    const struct operation *follower = &layout->operations[leader->partner];
    unsigned stated = region->rules->rules[leader->rule].latency_cycles;
    unsigned one = latency_cycles[leader->decoded.unit];
    unsigned other = latency_cycles[follower->decoded.unit];

    if (stated) {
        /* No rule makes an access quicker than it is alone. */
        return longer(stated, longer(is_access(&leader->decoded) ? one : 0,
                                     is_access(&follower->decoded) ? other : 0));
    }
    return is_fed_by(follower, first) ? one + other : longer(one, other);
}

static unsigned ready_cycle(const struct region *region, const struct layout *layout, unsigned node,
                            const uint16_t finish_cycles[])
{
    unsigned cycle = finish_cycles[region->nodes[node].forwarder];
    for (unsigned source = 0; source < SOURCE_COUNT; source++) {
        cycle = longer(cycle, finish_cycles[layout->operations[node].producers[source]]);
    }
    return cycle;
}

unsigned critical_path_cycles(const struct region *region, const struct layout *layout)
{
    uint16_t finish_cycles[NO_NODE + 1] = {0};
    unsigned longest = 0;

    for (unsigned position = 0; position < region->count; position++) {
        unsigned node = layout->order[position];
        const struct operation *operation = &layout->operations[node];
        unsigned cycle = ready_cycle(region, layout, node, finish_cycles);

        if (operation->partner == NO_NODE) {
            cycle += latency_cycles[operation->decoded.unit];
        } else {
            cycle = longer(cycle, ready_cycle(region, layout, operation->partner, finish_cycles));
            cycle += pair_latency(region, layout, node);
            finish_cycles[operation->partner] = (uint16_t)cycle;
            position++;
        }
        finish_cycles[node] = (uint16_t)cycle;
        longest = longer(longest, cycle);
    }
    return longest;
}
