/*
 * Gives each renamable value a register, by a linear scan around the bound ones. A value keeps the
 * register that it has unless that is taken. If one finds no register that is free for long enough,
 * the scan starts again, and serves it first.
 *
 * Gap N lies just after position N. A value occupies the gaps from its definition to its last use,
 * and at least one.
 */
#include "machine/schedule/region.h"

enum {
    SCAN_LIMIT = 3
};

struct allocation {
    const struct region *region;
    const struct layout *layout;
    uint8_t registers[REGION_LIMIT];    /* By value. */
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
    allocation->registers[value] = (uint8_t)number;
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
    register_mask choices = free_during(allocation, interval) & file_of_register(current);
    if (choices & register_bit(current)) {
        return register_bit(current);
    }

    /* Displace nobody else; then keep code as small as it was, and spare the registers that do. */
    bool was_popular = register_bit(current) & POPULAR_REGISTERS;
    choices = prefer(choices, register_bit(register_of(allocation, value)));
    choices = prefer(choices, ~registers_during(allocation->wanted, interval));
    return prefer(choices, was_popular ? POPULAR_REGISTERS : ~POPULAR_REGISTERS);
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

/* Returns the first value that finds no register, or NO_NODE. */
static unsigned assign_each(struct allocation *allocation, const uint8_t *values, unsigned count)
{
    for (unsigned index = 0; index < count; index++) {
        if (allocation->is_waiting[values[index]] && !assign_value(allocation, values[index])) {
            return values[index];
        }
    }
    return NO_NODE;
}

/* Whether no register at all is free when a value is made. Then no other choices would help. */
static bool is_crowded_out(const struct allocation *allocation, unsigned value)
{
    unsigned start = interval_of(allocation, value).start;
    return !(free_during(allocation, (struct interval){start, start + 1}) &
             file_of_register(register_of(allocation, value)));
}

static void rewrite_operands(const struct allocation *allocation, struct layout *layout)
{
    const struct region *region = allocation->region;
    for (unsigned node = 0; node < region->count; node++) {
        struct operation *operation = &layout->operations[node];
        struct riscv_instruction *decoded = &operation->decoded;
        uint8_t *sources[SOURCE_COUNT] = {&decoded->source1, &decoded->source2, &decoded->source3};

        if (region->is_renamable[node]) {
            decoded->destination = allocation->registers[node];
        }
        for (unsigned source = 0; source < SOURCE_COUNT; source++) {
            if (region->is_renamable[operation->producers[source]]) {
                *sources[source] = allocation->registers[operation->producers[source]];
            }
        }
    }
}

bool assign_registers(const struct region *region, struct layout *layout)
{
    struct allocation start = {.region = region, .layout = layout};
    find_lifetimes(&start);
    if (!assign_forced(&start)) {
        return false;
    }

    uint8_t urgent[SCAN_LIMIT];
    for (unsigned scans = 0; scans < SCAN_LIMIT; scans++) {
        struct allocation allocation = start;
        if (assign_each(&allocation, urgent, scans) != NO_NODE) {
            return false;
        }

        unsigned unserved = assign_each(&allocation, layout->order, region->count);
        if (unserved == NO_NODE) {
            rewrite_operands(&allocation, layout);
            return true;
        }
        if (is_crowded_out(&allocation, unserved)) {
            return false;
        }
        urgent[scans] = (uint8_t)unserved;
    }
    return false;
}
