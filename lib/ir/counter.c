#include "ir/counter.h"

#include "ir/access.h"
#include "ir/effects.h"
#include "ir/polynomial.h"
#include "ir/walk.h"

enum {
    LARGEST_STEP = 1 << 20
};

static const struct relation {
    LLVMIntPredicate predicate;
    LLVMIntPredicate negated;
    LLVMIntPredicate swapped;
    int direction; /* The sign of a step that ends a loop which continues on this relation. */
    bool is_strict;
    bool is_signed;
} relations[] = {
    {LLVMIntEQ, LLVMIntNE, LLVMIntEQ, 0, false, false},
    {LLVMIntNE, LLVMIntEQ, LLVMIntNE, 0, false, false},
    {LLVMIntUGT, LLVMIntULE, LLVMIntULT, -1, true, false},
    {LLVMIntUGE, LLVMIntULT, LLVMIntULE, -1, false, false},
    {LLVMIntULT, LLVMIntUGE, LLVMIntUGT, 1, true, false},
    {LLVMIntULE, LLVMIntUGT, LLVMIntUGE, 1, false, false},
    {LLVMIntSGT, LLVMIntSLE, LLVMIntSLT, -1, true, true},
    {LLVMIntSGE, LLVMIntSLT, LLVMIntSLE, -1, false, true},
    {LLVMIntSLT, LLVMIntSGE, LLVMIntSGT, 1, true, true},
    {LLVMIntSLE, LLVMIntSGT, LLVMIntSGE, 1, false, true},
};

static const struct relation *relation_of(LLVMIntPredicate predicate)
{
    size_t index = 0;
    while (index + 1 < COUNT_OF(relations) && relations[index].predicate != predicate) {
        index++;
    }
    return &relations[index];
}

LLVMTypeRef counter_arithmetic_type(const struct ir_module *ir, LLVMValueRef value)
{
    return ir_is_pointer(value) ? LLVMIntPtrTypeInContext(ir->context, ir->layout)
                                : LLVMTypeOf(value);
}

static bool fits_twice(int64_t step, LLVMTypeRef type)
{
    unsigned bits = LLVMGetIntTypeWidth(type);
    return bits >= 8 && bits <= 64 &&
           magnitude(step) < min_u64(LARGEST_STEP, UINT64_C(1) << (bits - 2));
}

/* What a unit of an increment's constant adds; zero if this is no increment. */
static uint64_t unit_of(const struct ir_module *ir, LLVMValueRef next)
{
    if (ir_opcode(next) == LLVMAdd) {
        return 1;
    }
    if (!LLVMIsAGetElementPtrInst(next) || LLVMGetNumOperands(next) != 2 || !ir_is_pointer(next) ||
        ir->has_narrow_indices || LLVMGetPointerAddressSpace(LLVMTypeOf(next)) != 0) {
        return 0;
    }
    LLVMTypeRef element = LLVMGetGEPSourceElementType(next);
    return ir_has_fixed_size(element) ? LLVMABISizeOfType(ir->layout, element) : 0;
}

/* What an `add`, `or disjoint` or `getelementptr` adds to its first operand; zero if not small. */
static int64_t constant_added(const struct ir_module *ir, LLVMValueRef sum)
{
    bool is_disjoint = LLVMGetInstructionOpcode(sum) == LLVMOr && LLVMGetIsDisjoint(sum);
    uint64_t unit = is_disjoint ? 1 : unit_of(ir, sum);
    if (unit == 0 || unit >= LARGEST_STEP) {
        return 0;
    }

    LLVMValueRef constant = LLVMGetOperand(sum, 1);
    if (!is_word_constant(constant) ||
        !fits_twice(LLVMConstIntGetSExtValue(constant), LLVMTypeOf(constant))) {
        return 0;
    }
    return LLVMConstIntGetSExtValue(constant) * (int64_t)unit;
}

int64_t counter_step(const struct ir_module *ir, const struct loop *loop, LLVMValueRef phi)
{
    LLVMValueRef next = loop_next_value(loop, phi);
    return unit_of(ir, next) != 0 && LLVMGetOperand(next, 0) == phi ? constant_added(ir, next) : 0;
}

/* Finds the phi behind a tested value, which is either the phi or its next value. */
static bool match_phi(const struct ir_module *ir, const struct loop *loop, LLVMValueRef tested,
                      struct counter *counter)
{
    bool tests_next = unit_of(ir, tested) != 0;
    counter->phi = tests_next ? LLVMGetOperand(tested, 0) : tested;
    if (!LLVMIsAPHINode(counter->phi) || LLVMGetInstructionParent(counter->phi) != loop->header ||
        (tests_next && loop_next_value(loop, counter->phi) != tested)) {
        return false;
    }

    counter->start = loop_first_value(loop, counter->phi);
    counter->step = counter_step(ir, loop, counter->phi);
    counter->lead = tests_next ? counter->step : 0;
    return counter->step != 0 &&
           fits_twice(counter->step, counter_arithmetic_type(ir, counter->bound));
}

/* The same behind one more operation: a truncation, or a look ahead as in `i + 4 <= n`. */
static bool match_derived(const struct ir_module *ir, const struct loop *loop, LLVMValueRef tested,
                          struct counter *counter)
{
    int64_t offset = LLVMIsATruncInst(tested) ? 0 : constant_added(ir, tested);
    if ((offset == 0 && !LLVMIsATruncInst(tested)) ||
        !match_phi(ir, loop, LLVMGetOperand(tested, 0), counter)) {
        return false;
    }
    counter->lead += offset;
    return true;
}

static bool promises_no_wrap(LLVMValueRef next)
{
    return ir_is_pointer(next) ? LLVMIsInBounds(next) : LLVMGetNSW(next) || LLVMGetNUW(next);
}

/* Whether a step from any value that passes the test stays in the type, as in `n > 3; n -= 4`. */
static bool bound_leaves_room(const struct counter *counter)
{
    if (!is_word_constant(counter->bound)) {
        return false;
    }
    const struct relation *relation = relation_of(counter->continues);
    uint64_t top = low_bits(LLVMGetIntTypeWidth(LLVMTypeOf(counter->bound)));
    uint64_t bias = relation->is_signed ? top / 2 + 1 : 0;
    uint64_t above_least = LLVMConstIntGetZExtValue(counter->bound) ^ bias;
    uint64_t room = counter->step > 0 ? top - above_least : above_least;
    return room >= magnitude(counter->step) - relation->is_strict;
}

/* Whether an operation gives poison rather than a value that is out of order. */
static bool keeps_order(const struct relation *relation, LLVMValueRef operation)
{
    if (ir_is_pointer(operation)) {
        return !relation->is_signed && LLVMIsInBounds(operation);
    }
    return ir_opcode(operation) == LLVMOr ||
           (relation->is_signed ? LLVMGetNSW(operation) : LLVMGetNUW(operation));
}

static bool is_silent(const struct ir_module *ir, LLVMValueRef instruction)
{
    struct access access;
    return access_describe(ir, instruction, &access) ? access_is_plain(&access)
                                                     : effects_is_inert(ir, instruction);
}

bool counter_must_end_loop(const struct ir_module *ir, const struct loop *loop)
{
    if (!loop_has_hint(loop, "llvm.loop.mustprogress") || loop_leaves_before_latch(loop)) {
        return false;
    }
    for (size_t index = 0; index < loop->blocks.count; index++) {
        FOR_EACH_INSTRUCTION (instruction, loop->blocks.items[index]) {
            if (!is_silent(ir, instruction)) {
                return false;
            }
        }
    }
    return true;
}

/*
 * Whether an ordering test must fail before the counter wraps, in a program that is defined.
 * `derived` is the operation between the counter and the test, or NULL.
 */
static bool stops_before_wrapping(const struct ir_module *ir, const struct loop *loop,
                                  const struct counter *counter, LLVMValueRef derived)
{
    const struct relation *relation = relation_of(counter->continues);
    if (relation->direction * counter->step <= 0) {
        return false;
    }
    if ((relation->is_strict && magnitude(counter->step) == 1) || bound_leaves_room(counter)) {
        return true;
    }

    LLVMValueRef next = loop_next_value(loop, counter->phi);
    bool flags_apply = relation->is_signed || counter->step > 0 || ir_is_pointer(next);
    if (flags_apply && keeps_order(relation, next) &&
        (!derived || keeps_order(relation, derived))) {
        return true;
    }
    /* Having wrapped, such a step would only meet the same values again, for ever. */
    return is_power_of_two(magnitude(counter->step)) && counter_must_end_loop(ir, loop);
}

/* `counter` has its bound and its relation. */
static bool match_tested(const struct ir_module *ir, const struct loop *loop, LLVMValueRef tested,
                         struct counter *counter)
{
    if (counter->continues != LLVMIntNE) {
        counter->may_wrap = false;
        bool is_direct = match_phi(ir, loop, tested, counter);
        return (is_direct || match_derived(ir, loop, tested, counter)) &&
               stops_before_wrapping(ir, loop, counter, is_direct ? NULL : tested);
    }

    /* This test is exact in modular arithmetic, so it may be narrower than the counter. */
    bool is_narrowed = LLVMIsATruncInst(tested) != NULL;
    if (!match_phi(ir, loop, is_narrowed ? LLVMGetOperand(tested, 0) : tested, counter)) {
        return false;
    }
    counter->may_wrap = is_narrowed || !promises_no_wrap(loop_next_value(loop, counter->phi));
    return true;
}

bool comparison_read(LLVMBasicBlockRef from, LLVMBasicBlockRef to, unsigned side,
                     struct comparison *comparison)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
    if (!ir_is_conditional_branch(branch) || !LLVMIsAICmpInst(LLVMGetCondition(branch)) ||
        LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1)) {
        return false;
    }

    LLVMValueRef test = LLVMGetCondition(branch);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    predicate = LLVMGetSuccessor(branch, 0) == to ? predicate : relation_of(predicate)->negated;
    *comparison = (struct comparison){
        .left = LLVMGetOperand(test, side),
        .predicate = side == 0 ? predicate : relation_of(predicate)->swapped,
        .right = LLVMGetOperand(test, 1 - side),
    };
    return true;
}

static bool latch_leaves(const struct loop *loop)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop->latch);
    return !loop_contains(loop,
                          LLVMGetSuccessor(branch, LLVMGetSuccessor(branch, 0) == loop->header));
}

bool counter_match(const struct ir_module *ir, const struct loop *loop, struct counter *counter)
{
    struct comparison test;
    for (unsigned side = 0; side < 2 && comparison_read(loop->latch, loop->header, side, &test);
         side++) {
        counter->continues = test.predicate;
        counter->bound = test.right;
        if (latch_leaves(loop) && match_tested(ir, loop, test.left, counter)) {
            return true;
        }
    }
    return false;
}

bool counter_find(const struct ir_module *ir, const struct loop *loop, struct counter *counter)
{
    return counter_match(ir, loop, counter) && !loop_defines(loop, counter->bound);
}

bool counter_may_miss(const struct counter *counter)
{
    uint64_t fixed_bits = low_bits(__builtin_ctzll(magnitude(counter->step)));
    uint64_t differing_bits = UINT64_MAX;
    if (is_word_constant(counter->start) && is_word_constant(counter->bound)) {
        differing_bits =
            LLVMConstIntGetZExtValue(counter->start) ^ LLVMConstIntGetZExtValue(counter->bound);
    }
    return counter->may_wrap && (differing_bits & fixed_bits) != 0;
}

bool counter_is_strict(const struct counter *counter)
{
    return relation_of(counter->continues)->is_strict;
}
