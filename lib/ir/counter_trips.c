/* How often a counter lets its loop run: as code, as a constant, or at the most. */
#include "ir/counter.h"
#include "ir/polynomial.h"

enum {
    DEEPEST_BOUND = 4 /* How many operations are looked through for a value's maximum. */
};

static LLVMValueRef build_integer(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    return ir_is_pointer(value) ? LLVMBuildPtrToInt(builder, value, type, "")
                                : LLVMBuildTruncOrBitCast(builder, value, type, "");
}

/* How far the counter has to go. */
static LLVMValueRef build_gap(LLVMBuilderRef builder, const struct counter *counter,
                              LLVMValueRef from, LLVMValueRef to)
{
    return counter->step > 0 ? LLVMBuildSub(builder, to, from, "")
                             : LLVMBuildSub(builder, from, to, "");
}

static LLVMValueRef build_offset(LLVMBuilderRef builder, LLVMValueRef value, int64_t offset)
{
    LLVMValueRef constant = LLVMConstInt(LLVMTypeOf(value), (uint64_t)offset, true);
    return offset == 0 ? value : LLVMBuildAdd(builder, value, constant, "");
}

/* The inverse of an odd number modulo 2^64. Each of Newton's steps doubles the correct bits. */
static uint64_t inverse_of(uint64_t odd)
{
    uint64_t inverse = odd;
    while (inverse * odd != 1) {
        inverse *= 2 - inverse * odd;
    }
    return inverse;
}

/* Solves count * step = gap in modular arithmetic. */
static LLVMValueRef build_steps_until_equal(LLVMBuilderRef builder, LLVMValueRef gap, uint64_t step)
{
    LLVMTypeRef type = LLVMTypeOf(gap);
    unsigned zero_bits = __builtin_ctzll(step);
    if (!is_power_of_two(step)) {
        uint64_t inverse = inverse_of(step >> zero_bits) & low_bits(LLVMGetIntTypeWidth(type));
        gap = LLVMBuildMul(builder, gap, LLVMConstInt(type, inverse, false), "");
    }
    return zero_bits ? LLVMBuildLShr(builder, gap, LLVMConstInt(type, zero_bits, false), "") : gap;
}

static LLVMValueRef build_steps_until_past(LLVMBuilderRef builder, const struct counter *counter,
                                           LLVMValueRef first, LLVMValueRef bound)
{
    LLVMTypeRef type = LLVMTypeOf(first);
    LLVMValueRef steps = build_gap(builder, counter, first, bound);
    int64_t slack = counter_is_strict(counter);
    if (magnitude(counter->step) == 1) {
        steps = build_offset(builder, steps, 1 - slack);
    } else {
        LLVMValueRef step = LLVMConstInt(type, magnitude(counter->step), false);
        steps = LLVMBuildUDiv(builder, build_offset(builder, steps, -slack), step, "");
        steps = build_offset(builder, steps, 1);
    }
    LLVMValueRef repeats = LLVMBuildICmp(builder, counter->continues, first, bound, "");
    return LLVMBuildSelect(builder, repeats, steps, LLVMConstNull(type), "");
}

LLVMValueRef counter_build_back_edges(const struct ir_module *ir, LLVMBuilderRef builder,
                                      const struct counter *counter, LLVMValueRef start)
{
    LLVMTypeRef type = counter_arithmetic_type(ir, counter->bound);
    LLVMValueRef bound = build_integer(builder, counter->bound, type);
    LLVMValueRef first = build_offset(builder, build_integer(builder, start, type), counter->lead);
    LLVMValueRef count =
        counter->continues == LLVMIntNE
            ? build_steps_until_equal(builder, build_gap(builder, counter, first, bound),
                                      magnitude(counter->step))
            : build_steps_until_past(builder, counter, first, bound);

    /* A body that never reaches its latch may run with a poison bound. */
    return LLVMIsAConstantInt(count) ? count : LLVMBuildFreeze(builder, count, "back_edges");
}

/* Folding constants needs no place to build at. */
uint64_t counter_constant_trips(const struct ir_module *ir, const struct counter *counter)
{
    if (!is_word_constant(counter->start) || !is_word_constant(counter->bound)) {
        return 0;
    }
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir->context);
    LLVMValueRef count = counter_build_back_edges(ir, builder, counter, counter->start);
    LLVMDisposeBuilder(builder);
    return LLVMConstIntGetZExtValue(count) + 1;
}

/* The most that an integer can be, read as unsigned. */
static uint64_t largest_value(LLVMValueRef value, unsigned depth)
{
    if (is_word_constant(value)) {
        return LLVMConstIntGetZExtValue(value);
    }
    uint64_t any = low_bits(LLVMGetIntTypeWidth(LLVMTypeOf(value)));
    if (depth == DEEPEST_BOUND || !LLVMIsAInstruction(value)) {
        return any;
    }

    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMZExt:
        return largest_value(LLVMGetOperand(value, 0), depth + 1);
    case LLVMAnd:
        return min_u64(largest_value(LLVMGetOperand(value, 0), depth + 1),
                       largest_value(LLVMGetOperand(value, 1), depth + 1));
    case LLVMAdd:
    case LLVMOr: {
        uint64_t left = largest_value(LLVMGetOperand(value, 0), depth + 1);
        return left + min_u64(any - left, largest_value(LLVMGetOperand(value, 1), depth + 1));
    }
    case LLVMURem:
        return largest_value(LLVMGetOperand(value, 1), depth + 1) - 1;
    case LLVMSelect:
        return max_u64(largest_value(LLVMGetOperand(value, 1), depth + 1),
                       largest_value(LLVMGetOperand(value, 2), depth + 1));
    default:
        return any;
    }
}

uint64_t counter_most_trips(const struct ir_module *ir, const struct counter *counter)
{
    uint64_t exact = counter_constant_trips(ir, counter);
    if (exact != 0 || ir_is_pointer(counter->bound)) {
        return exact != 0 ? exact : UINT64_MAX;
    }

    uint64_t any = low_bits(LLVMGetIntTypeWidth(LLVMTypeOf(counter->bound)));
    LLVMValueRef near = counter->step > 0 ? counter->start : counter->bound;
    LLVMValueRef far = counter->step > 0 ? counter->bound : counter->start;
    uint64_t step = max_u64(1, magnitude(counter->step));
    bool is_direct = !counter->may_wrap &&
                     (counter->lead == 0 || (counter->lead > 0) == (counter->step > 0)) && far &&
                     is_word_constant(near) && LLVMConstIntGetSExtValue(near) >= 0;
    uint64_t steps = is_direct ? min_u64(any, largest_value(far, 0)) / step : any;

    /* One more trip if the test lags behind, and one if it lets the counter pass the bound. */
    bool stops_short = counter->continues == LLVMIntNE || (counter_is_strict(counter) && step == 1);
    uint64_t extra = (uint64_t)(!is_direct || counter->lead != counter->step) + !stops_short;
    return steps > UINT64_MAX - extra ? UINT64_MAX : max_u64(1, steps + extra);
}

double counter_refine_trips(const struct ir_module *ir, const struct loop *loop, double guess)
{
    struct counter counter;
    if (!counter_find(ir, loop, &counter)) {
        return guess;
    }
    double most = (double)counter_most_trips(ir, &counter);
    return most < guess || counter_constant_trips(ir, &counter) ? most : guess;
}
