/*
 * Gives each renamable value a register, by a linear scan around the bound ones. A value keeps the
 * register that it has unless that is taken.
 *
 * Gap N lies just after position N. A value occupies the gaps from its definition to its last use,
 * and at least one.
 */
#include "machine/schedule/region.h"

#include <string.h>

/* x8 to x15 and f8 to f15: all that most compressed instructions can name. */
#define COMPRESSIBLE_REGISTERS UINT64_C(0x0000ff000000ff00)

struct allocation {
    const struct region *region;
    struct layout *layout;
    bool is_waiting[REGION_LIMIT];      /* By value: it has no register yet. */
    uint8_t ends[REGION_LIMIT];         /* By value, the gap after its last. */
    register_mask taken[REGION_LIMIT];  /* By gap. */
    register_mask wanted[REGION_LIMIT]; /* By gap, the registers that renamable values had. */
};

struct interval {
    unsigned start;
    unsigned end;
};

static register_mask registers_during(const register_mask gaps[], struct interval interval)
{
    register_mask registers = 0;
    for (unsigned gap = interval.start; gap < interval.end; gap++) {
        registers |= gaps[gap];
    }
    return registers;
}

static struct interval interval_of(const struct allocation *allocation, unsigned value)
{
    return (struct interval){allocation->layout->operations[value].position,
                             allocation->ends[value]};
}

static unsigned register_of(const struct allocation *allocation, unsigned value)
{
    return allocation->layout->operations[value].decoded.destination;
}

static register_mask free_during(const struct allocation *allocation, struct interval interval)
{
    return allocation->region->writable & ~registers_during(allocation->taken, interval);
}

/* Going backwards, the first sight of a value is the end of its life. */
static void see_value(struct allocation *allocation, unsigned value, unsigned end)
{
    if (!allocation->is_waiting[value]) {
        allocation->is_waiting[value] = true;
        allocation->ends[value] = (uint8_t)end;
    }
}

/* Liveness: by register for the bound values, and by value for the others. */
static void find_lifetimes(struct allocation *allocation)
{
    const struct region *region = allocation->region;
    register_mask bound = region->live_out;
    register_mask wanted = 0;

    for (unsigned position = region->count; position-- > 0;) {
        unsigned node = allocation->layout->order[position];
        const struct operation *operation = &allocation->layout->operations[node];
        register_mask writes = region->nodes[node].bound_writes;
        register_mask result = register_bit(operation->decoded.destination);

        allocation->taken[position] = bound | writes;
        allocation->wanted[position] = wanted | result;
        bound = (bound & ~writes) | region->nodes[node].verbatim_reads;
        wanted &= ~result;
        if (region->is_renamable[node]) {
            see_value(allocation, node, position + 1);
        }

        for (unsigned source = 0; source < SOURCE_COUNT; source++) {
            register_mask bit = register_bit(source_register(&operation->decoded, source));
            if (region->is_renamable[operation->producers[source]]) {
                see_value(allocation, operation->producers[source], position);
                wanted |= bit;
            } else {
                bound |= bit;
            }
        }
    }
}

static void occupy(struct allocation *allocation, unsigned value, unsigned number)
{
    struct interval interval = interval_of(allocation, value);
    for (unsigned gap = interval.start; gap < interval.end; gap++) {
        allocation->taken[gap] |= register_bit(number);
    }
    allocation->layout->operations[value].decoded.destination = (uint8_t)number;
    allocation->is_waiting[value] = false;
}

/* The value that must share a register with `value`, which is defined first, or NO_NODE. */
static unsigned tied_value(const struct layout *layout, unsigned value)
{
    const struct operation *operation = &layout->operations[value];
    return operation->is_tied && leads_pair(layout, value) ? operation->partner : NO_NODE;
}

/* Deals with the ties first: one may be impossible, and one to a bound value leaves no choice. */
static bool assign_forced(struct allocation *allocation)
{
    const struct region *region = allocation->region;
    for (unsigned first = 0; first < region->count; first++) {
        unsigned second = tied_value(allocation->layout, first);
        if (second == NO_NODE) {
            continue;
        }
        if (region->is_renamable[first] &&
            allocation->ends[first] > allocation->layout->operations[second].position) {
            return false;
        }
        if (region->is_renamable[first] == region->is_renamable[second]) {
            continue;
        }

        unsigned value = region->is_renamable[first] ? first : second;
        unsigned number = register_of(allocation, value == first ? second : first);
        if (!(free_during(allocation, interval_of(allocation, value)) & register_bit(number))) {
            return false;
        }
        occupy(allocation, value, number);
    }
    return true;
}

static register_mask prefer(register_mask choices, register_mask better)
{
    return choices & better ? choices & better : choices;
}

/* The registers that suit a value best, with its tied one if it has one. Empty if none is free. */
static register_mask best_registers(const struct allocation *allocation, unsigned value,
                                    unsigned tied)
{
    unsigned last = tied == NO_NODE ? value : tied;
    struct interval interval = {interval_of(allocation, value).start, allocation->ends[last]};
    unsigned current = register_of(allocation, last);
    register_mask choices = free_during(allocation, interval) & register_file_of(current);
    if (choices & register_bit(current)) {
        return register_bit(current);
    }

    /* Displace nobody else; then keep code as small as it was, and spare the registers that do. */
    bool was_compressible = register_bit(current) & COMPRESSIBLE_REGISTERS;
    choices = prefer(choices, register_bit(register_of(allocation, value)));
    choices = prefer(choices, ~registers_during(allocation->wanted, interval));
    return prefer(choices, was_compressible ? COMPRESSIBLE_REGISTERS : ~COMPRESSIBLE_REGISTERS);
}

static bool assign_value(struct allocation *allocation, unsigned value)
{
    unsigned tied = tied_value(allocation->layout, value);
    register_mask choices = best_registers(allocation, value, tied);
    if (!choices) {
        return false;
    }

    unsigned number = (unsigned)__builtin_ctzll(choices);
    occupy(allocation, value, number);
    if (tied != NO_NODE) {
        occupy(allocation, tied, number);
    }
    return true;
}

static void follow_producers(const struct region *region, struct layout *layout, unsigned node)
{
    struct operation *operation = &layout->operations[node];
    uint8_t *fields[SOURCE_COUNT] = {&operation->decoded.source1, &operation->decoded.source2,
                                     &operation->decoded.source3};

    for (unsigned source = 0; source < SOURCE_COUNT; source++) {
        unsigned producer = operation->producers[source];
        if (region->is_renamable[producer]) {
            *fields[source] = layout->operations[producer].decoded.destination;
        }
    }
}

bool assign_registers(const struct region *region, struct layout *layout)
{
    struct allocation allocation;
    allocation.region = region;
    allocation.layout = layout;
    memset(allocation.is_waiting, 0, sizeof allocation.is_waiting);

    find_lifetimes(&allocation);
    if (!assign_forced(&allocation)) {
        return false;
    }

    for (unsigned position = 0; position < region->count; position++) {
        unsigned node = layout->order[position];
        if (allocation.is_waiting[node] && !assign_value(&allocation, node)) {
            return false;
        }
        follow_producers(region, layout, node);
    }
    return true;
}
