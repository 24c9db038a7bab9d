/*
 * How long a region takes on a core with no limit but its dataflow. Order and registers do not
 * matter there, but pairs do: one waits for the sources of both halves, and gives both results
 * together.
 */
#include "machine/schedule/latency.h"
#include "machine/schedule/region.h"

static unsigned longer(unsigned one, unsigned other)
{
    return one > other ? one : other;
}

static unsigned pair_latency(const struct region *region, const struct layout *layout,
                             unsigned first)
{
    const struct operation *leader = &layout->operations[first];
    const struct operation *follower = &layout->operations[leader->partner];
    return pair_latency_cycles(&region->rules->rules[leader->rule], &leader->decoded,
                               &follower->decoded, is_fed_by(follower, first));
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
            cycle += unit_latency_cycles[operation->decoded.unit];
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
