#include "ir/trips.h"

/* A counter's start or bound as a number. */
static struct polynomial read_number(struct nest *nest, LLVMValueRef value)
{
    if (!ir_is_pointer(value)) {
        return integer_read(&nest->addresses, value, READ_MODULAR);
    }
    struct symbols *symbols = &nest->addresses.symbols;
    struct address address = address_of(&nest->addresses, value);
    symbols_add(symbols, &address.offset, symbols_value(symbols, address.base, 0), 1);
    return address.offset;
}

static unsigned width_of(const struct nest *nest, LLVMValueRef value)
{
    return ir_is_pointer(value) ? 8 * LLVMPointerSize(nest->addresses.ir->layout)
                                : integer_width(value);
}

/*
 * The gap is taken modulo the counter's width. That is right for `!=`, and for an ordering whose
 * first test passes. If that fails there is no back edge, and any bound holds.
 */
static bool find_gap(struct nest *nest, const struct loop *loop, struct trips *trips)
{
    const struct counter *counter = &trips->counter;
    struct symbols *symbols = &nest->addresses.symbols;
    uint64_t direction = counter->step > 0 ? 1 : UINT64_MAX;
    struct polynomial gap = {.constant = -direction * (uint64_t)counter->lead};
    symbols_add(symbols, &gap, read_number(nest, counter->bound), direction);
    symbols_add(symbols, &gap, read_number(nest, counter->start), -direction);

    struct evolution evolution;
    if (!evolution_of_polynomial(nest, &gap, loop->latch, &evolution) ||
        !evolution_is_fixed(&evolution)) {
        return false;
    }
    trips->gap = symbols_extend(symbols, evolution.start, width_of(nest, counter->bound), false);
    return true;
}

static bool divides(const struct nest *nest, uint64_t step, const struct polynomial *gap)
{
    unsigned known_bits = symbols_known_bits(&nest->addresses.symbols, gap);
    bool divides_terms =
        gap->term_count == 0 || (is_power_of_two(step) && step - 1 <= low_bits(known_bits));
    return divides_terms && gap->constant % step == 0;
}

bool trips_describe(struct nest *nest, const struct loop *loop, struct trips *trips)
{
    const struct counter *counter = &trips->counter;
    if (!loop->latch || !counter_match(nest->addresses.ir, loop, &trips->counter) ||
        !counter->start) {
        return false;
    }
    trips->step = magnitude(counter->step);
    if (!find_gap(nest, loop, trips)) {
        return false;
    }

    bool until_equal = counter->continues == LLVMIntNE;
    trips->slack = until_equal ? 0 : trips->step - counter_is_strict(counter);
    trips->may_miss_bound = until_equal && !divides(nest, trips->step, &trips->gap);
    return true;
}

bool trips_constant(const struct trips *trips, uint64_t *back_edges)
{
    *back_edges = (trips->gap.constant + trips->slack) / trips->step;
    return trips->gap.term_count == 0 && !trips->may_miss_bound && trips->gap.constant < UINT32_MAX;
}

bool trips_are_known(struct nest *nest, const struct evolution *evolution)
{
    bool are_known = true;
    for (unsigned level = 0; are_known && level < evolution->depth; level++) {
        struct trips trips;
        are_known = polynomial_is_zero(&evolution->strides[level]) ||
                    trips_describe(nest, evolution_loop(evolution, level), &trips);
    }
    return are_known;
}
