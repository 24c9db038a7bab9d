/*
 * A range is a first address and a length, on the circle of 64-bit addresses, so it may wrap like
 * the addresses do. Only lengths must not overflow. The check therefore also demands that every
 * stride and trip count be small, which zero or negative sizes fail as well.
 */
#include "fuse/loop/overlap.h"
#include "ir/trips.h"

enum {
    MAGNITUDE_BITS = 29 /* Two sums of NEST_DEEPEST products then stay below 2^62. */
};

struct range {
    LLVMValueRef low;
    LLVMValueRef length;
};

struct emitter {
    struct expander *expander;
    struct arena *arena;
    struct map back_edges;   /* Loop -> i64. */
    struct map ranges;       /* Group -> struct range. */
    LLVMValueRef magnitudes; /* All that must be small, or-ed together. */
    LLVMValueRef faults;     /* All that must be zero, likewise. */
};

static LLVMValueRef constant(const struct emitter *emitter, int64_t value)
{
    return expander_constant(emitter->expander, (uint64_t)value);
}

static LLVMValueRef combine(const struct emitter *emitter, LLVMOpcode opcode, LLVMValueRef left,
                            LLVMValueRef right)
{
    return expander_combine(emitter->expander, opcode, left, right);
}

static LLVMValueRef compare(const struct emitter *emitter, LLVMIntPredicate predicate,
                            LLVMValueRef left, LLVMValueRef right)
{
    return LLVMBuildICmp(emitter->expander->builder, predicate, left, right, "");
}

static LLVMValueRef shift_right(const struct emitter *emitter, LLVMValueRef value, unsigned bits)
{
    return LLVMBuildLShr(emitter->expander->builder, value, constant(emitter, bits), "");
}

static void demand_small(struct emitter *emitter, LLVMValueRef value)
{
    bool is_known =
        LLVMIsAConstantInt(value) && !(LLVMConstIntGetZExtValue(value) >> MAGNITUDE_BITS);
    if (!is_known) {
        emitter->magnitudes = combine(emitter, LLVMOr, emitter->magnitudes, value);
    }
}

static void demand_zero(struct emitter *emitter, LLVMValueRef value)
{
    emitter->faults = combine(emitter, LLVMOr, emitter->faults, value);
}

static LLVMValueRef build_back_edges(struct emitter *emitter, const struct loop *loop)
{
    LLVMValueRef count = map_find(&emitter->back_edges, pointer_key(loop));
    if (count) {
        return count;
    }
    struct trips trips;
    if (!trips_describe(emitter->expander->nest, loop, &trips)) {
        demand_zero(emitter, constant(emitter, 1));
        return constant(emitter, 0);
    }

    count = expander_build(emitter->expander, &trips.gap);
    demand_small(emitter, count);
    LLVMBuilderRef builder = emitter->expander->builder;
    LLVMValueRef step = constant(emitter, (int64_t)trips.step);
    if (trips.may_miss_bound) {
        demand_zero(emitter, LLVMBuildURem(builder, count, step, ""));
    }
    count = combine(emitter, LLVMAdd, count, constant(emitter, (int64_t)trips.slack));
    count = trips.step == 1 ? count : LLVMBuildUDiv(builder, count, step, "");
    map_put(emitter->arena, &emitter->back_edges, pointer_key(loop), count);
    return count;
}

/* A stride's absolute value, and in `sign` all ones if it is negative. */
static LLVMValueRef build_magnitude(struct emitter *emitter, const struct polynomial *polynomial,
                                    LLVMValueRef *sign)
{
    LLVMBuilderRef builder = emitter->expander->builder;
    LLVMValueRef stride = expander_build(emitter->expander, polynomial);
    *sign = LLVMBuildAShr(builder, stride, constant(emitter, 63), "");
    LLVMValueRef magnitude =
        combine(emitter, LLVMSub, LLVMBuildXor(builder, stride, *sign, ""), *sign);
    demand_small(emitter, magnitude);
    return magnitude;
}

static LLVMValueRef build_pitch(struct emitter *emitter, const struct overlap_group *group,
                                unsigned level)
{
    LLVMValueRef sign;
    return build_magnitude(emitter, &group->origin.strides[level], &sign);
}

/* Extends a range by what the loops from `level` inwards add. */
static void sweep(struct emitter *emitter, const struct evolution *evolution, unsigned level,
                  struct range *range)
{
    for (; level < evolution->depth; level++) {
        if (polynomial_is_zero(&evolution->strides[level])) {
            continue;
        }
        LLVMValueRef sign;
        LLVMValueRef magnitude = build_magnitude(emitter, &evolution->strides[level], &sign);
        LLVMValueRef back_edges = build_back_edges(emitter, evolution_loop(evolution, level));
        LLVMValueRef travel = combine(emitter, LLVMMul, back_edges, magnitude);
        range->length = combine(emitter, LLVMAdd, travel, range->length);
        if (!LLVMIsNull(sign)) {
            range->low =
                combine(emitter, LLVMSub, range->low, combine(emitter, LLVMAnd, travel, sign));
        }
    }
}

static struct range build_range(struct emitter *emitter, const struct overlap_group *group,
                                unsigned level)
{
    LLVMValueRef origin = expander_build_start(emitter->expander, &group->origin);
    struct range range = {
        .low = combine(emitter, LLVMAdd, origin, constant(emitter, group->low_bytes)),
        .length = constant(emitter, group->high_bytes - group->low_bytes),
    };
    sweep(emitter, &group->origin, level, &range);
    return range;
}

static struct range whole_range(struct emitter *emitter, const struct overlap_group *group)
{
    struct range *known = map_find(&emitter->ranges, pointer_key(group));
    if (known) {
        return *known;
    }
    struct range range = build_range(emitter, group, 0);
    known = ARENA_NEW(emitter->arena, struct range, 1);
    if (known) {
        *known = range;
        map_put(emitter->arena, &emitter->ranges, pointer_key(group), known);
    }
    return range;
}

/* Each must end before the other starts, going round the circle. */
static LLVMValueRef build_are_apart(struct emitter *emitter, const struct overlap_test *test)
{
    struct range first = whole_range(emitter, test->first);
    struct range second = whole_range(emitter, test->second);
    LLVMValueRef reach = combine(emitter, LLVMSub, second.length, constant(emitter, 1));
    LLVMValueRef distance = combine(emitter, LLVMSub, second.low, first.low);
    return compare(emitter, LLVMIntUGE, combine(emitter, LLVMAdd, distance, reach),
                   combine(emitter, LLVMAdd, first.length, reach));
}

static LLVMValueRef build_are_equal(struct emitter *emitter, const struct overlap_test *test)
{
    struct expander *expander = emitter->expander;
    const struct evolution *first = &test->first->origin;
    const struct evolution *second = &test->second->origin;
    LLVMValueRef start = expander_build_start(expander, first);
    LLVMValueRef equal = compare(emitter, LLVMIntEQ, start, expander_build_start(expander, second));
    for (unsigned level = 0; level < first->depth; level++) {
        if (!polynomial_equal(&first->strides[level], &second->strides[level])) {
            LLVMValueRef left = expander_build(expander, &first->strides[level]);
            LLVMValueRef right = expander_build(expander, &second->strides[level]);
            equal = combine(emitter, LLVMAnd, equal, compare(emitter, LLVMIntEQ, left, right));
        }
    }
    return equal;
}

/* Whether `first`, moved on by `pitch` or more, has left `second` behind. */
static LLVMValueRef build_clears(struct emitter *emitter, struct range first, struct range second,
                                 LLVMValueRef pitch)
{
    LLVMValueRef lead = first.low == second.low ? constant(emitter, 0)
                                                : combine(emitter, LLVMSub, second.low, first.low);
    return compare(emitter, LLVMIntSLE, combine(emitter, LLVMAdd, lead, second.length), pitch);
}

static LLVMValueRef build_rows_are_apart(struct emitter *emitter, const struct overlap_test *test)
{
    LLVMValueRef pitch = build_pitch(emitter, test->first, 0);
    struct range first = build_range(emitter, test->first, 1);
    if (test->first == test->second) {
        return build_clears(emitter, first, first, pitch);
    }

    struct range second = build_range(emitter, test->second, 1);
    LLVMValueRef clear = build_clears(emitter, first, second, pitch);
    clear = combine(emitter, LLVMAnd, clear, build_clears(emitter, second, first, pitch));
    return combine(emitter, LLVMOr, clear, build_are_apart(emitter, test));
}

/* Neighbouring columns must not meet in one row, nor reach into the next. */
static LLVMValueRef build_columns_are_apart(struct emitter *emitter,
                                            const struct overlap_test *test, unsigned window)
{
    const struct overlap_group *group = test->first;
    if (group != test->second) {
        return build_are_apart(emitter, test);
    }
    LLVMValueRef width = constant(emitter, group->high_bytes - group->low_bytes);
    LLVMValueRef column = build_pitch(emitter, group, 0);
    LLVMValueRef row = build_pitch(emitter, group, 1);
    build_back_edges(emitter, group->origin.loop); /* So that the rows cannot wrap round. */

    LLVMValueRef strip = combine(emitter, LLVMMul, column, constant(emitter, window));
    LLVMValueRef fit = compare(emitter, LLVMIntULE, width, column);
    return combine(emitter, LLVMAnd, fit, compare(emitter, LLVMIntULE, strip, row));
}

static LLVMValueRef build_test(struct emitter *emitter, const struct overlap_test *test,
                               unsigned window)
{
    if (test->kind == OVERLAP_ROWS) {
        return build_rows_are_apart(emitter, test);
    }
    if (test->kind == OVERLAP_COLUMNS) {
        return build_columns_are_apart(emitter, test, window);
    }
    LLVMValueRef apart = build_are_apart(emitter, test);
    return test->kind == OVERLAP_APART
               ? apart
               : combine(emitter, LLVMOr, apart, build_are_equal(emitter, test));
}

static void demand_no_wrap(struct emitter *emitter, const struct narrow_index *index)
{
    LLVMValueRef bias = constant(emitter, (int64_t)index->is_signed << (index->bits - 1));
    LLVMValueRef start = expander_build_start(emitter->expander, &index->evolution);
    struct range range = {combine(emitter, LLVMAdd, start, bias), constant(emitter, 0)};
    sweep(emitter, &index->evolution, 0, &range);

    LLVMValueRef high = combine(emitter, LLVMAdd, range.low, range.length);
    demand_zero(emitter,
                shift_right(emitter, combine(emitter, LLVMOr, range.low, high), index->bits));
}

static void demand_no_change(struct emitter *emitter, LLVMValueRef phi)
{
    struct nest *nest = emitter->expander->nest;
    struct symbols *symbols = &nest->addresses.symbols;
    struct polynomial change = symbols_value(symbols, phi, 0);
    symbols_add(symbols, &change, symbols_value(symbols, loop_next_value(nest->root, phi), 0),
                UINT64_MAX);
    demand_zero(emitter, expander_build(emitter->expander, &change));
}

LLVMValueRef overlap_build_with(struct overlap_check *check, struct expander *expander)
{
    struct emitter emitter = {.expander = expander, .arena = &check->dependences->arena};
    LLVMValueRef zero = constant(&emitter, 0);
    emitter.magnitudes = emitter.faults = zero;

    LLVMValueRef passes = compare(&emitter, LLVMIntEQ, zero, zero);
    for (size_t index = 0; index < check->tests.count; index++) {
        LLVMValueRef test = build_test(&emitter, &check->tests.items[index], check->window);
        passes = combine(&emitter, LLVMAnd, passes, test);
    }
    for (size_t index = 0; index < expander->nest->narrow_indices.count; index++) {
        demand_no_wrap(&emitter, expander->nest->narrow_indices.items[index]);
    }
    for (size_t index = 0; index < expander->nest->steady_phis.count; index++) {
        demand_no_change(&emitter, expander->nest->steady_phis.items[index]);
    }

    demand_zero(&emitter, shift_right(&emitter, emitter.magnitudes, MAGNITUDE_BITS));
    passes = combine(&emitter, LLVMAnd, passes, compare(&emitter, LLVMIntEQ, emitter.faults, zero));
    return dependences_exhausted(check->dependences) ? NULL : passes;
}
