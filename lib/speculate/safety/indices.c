#include "speculate/safety/indices.h"

#include "ir/integer.h"

enum {
    MOST_STEPS = 160,
    DEEPEST_VALUE = 12,
    DETOUR_DEPTH = 4, /* What a phi or a comparison counts for, since they can lead in circles. */
    MOST_INCOMING = 8
};

/* One value being measured. A full range makes no claim: such a value may even be poison. */
struct measurement {
    struct argument *argument;
    LLVMValueRef value;
    unsigned width;
    unsigned depth;
};

static struct range measure(struct argument *argument, LLVMValueRef value, unsigned depth);

static void ask(struct proof *proof, struct repair repair)
{
    if (proof->repair_count < SAFETY_MOST_REPAIRS) {
        proof->repairs[proof->repair_count] = repair;
    }
    proof->repair_count++;
}

void index_strip(struct argument *argument, LLVMValueRef instruction)
{
    if (!speculation_moves(argument->speculation, instruction)) {
        ask(argument->proof, (struct repair){.instruction = instruction});
    }
}

void index_freeze(struct argument *argument, LLVMValueRef user, unsigned operand)
{
    if (!argument_is_defined(argument, LLVMGetOperand(user, operand))) {
        ask(argument->proof, (struct repair){user, true, operand});
    }
}

bool index_take_step(struct argument *argument)
{
    return ++argument->steps <= MOST_STEPS;
}

static struct range operand_range(const struct measurement *user, unsigned operand)
{
    struct range range =
        measure(user->argument, LLVMGetOperand(user->value, operand), user->depth + 1);
    if (range_is_full(range)) {
        index_freeze(user->argument, user->value, operand);
    }
    return range;
}

struct range index_range(struct argument *argument, LLVMValueRef user, unsigned operand)
{
    return operand_range(&(struct measurement){.argument = argument, .value = user}, operand);
}

/* A shift by a variable is left out, since it may make poison without any flag. */
static struct range measure_by_constant(const struct measurement *measured, struct range left,
                                        uint64_t constant)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(measured->value);
    if (opcode == LLVMMul) {
        return range_scaled(left, constant);
    }
    if (opcode == LLVMUDiv && constant != 0) {
        return range_between(measured->width, 0, range_greatest(left, false) / constant);
    }
    if (opcode == LLVMShl && constant < measured->width) {
        return range_scaled(left, UINT64_C(1) << constant);
    }
    if ((opcode == LLVMLShr || opcode == LLVMAShr) && constant < measured->width) {
        return range_shifted_right(left, constant, opcode == LLVMAShr);
    }
    return range_full(measured->width);
}

static struct range measure_arithmetic(const struct measurement *measured)
{
    struct range left = operand_range(measured, 0);
    struct range right = operand_range(measured, 1);
    switch (LLVMGetInstructionOpcode(measured->value)) {
    case LLVMAdd:
        return range_sum(left, right);
    case LLVMSub:
        return range_sum(left, range_scaled(right, UINT64_MAX));
    case LLVMAnd:
        return range_and(left, right);
    case LLVMOr:
    case LLVMXor:
        return range_or(left, right);
    case LLVMURem:
        return range_remainder(left, right, false);
    case LLVMSRem:
        return range_remainder(left, right, true);
    default:
        return right.span == 0 ? measure_by_constant(measured, left, right.low)
                               : range_full(measured->width);
    }
}

static struct range measure_call(const struct measurement *measured)
{
    enum intrinsic intrinsic = ir_intrinsic(measured->argument->ir, measured->value);
    bool is_minimum = intrinsic == INTRINSIC_SMIN || intrinsic == INTRINSIC_UMIN;
    if (!is_minimum && intrinsic != INTRINSIC_SMAX && intrinsic != INTRINSIC_UMAX) {
        return range_full(measured->width);
    }

    struct range left = operand_range(measured, 0);
    struct range right = operand_range(measured, 1);
    bool is_signed = intrinsic == INTRINSIC_SMIN || intrinsic == INTRINSIC_SMAX;
    return (is_minimum ? range_minimum : range_maximum)(left, right, is_signed);
}

static struct range measure_select(const struct measurement *measured)
{
    index_freeze(measured->argument, measured->value, 0);
    struct range chosen = operand_range(measured, 1);
    return range_union(chosen, operand_range(measured, 2));
}

/* The constant in `value + constant`, if that is what `sum` is; otherwise zero. */
static int64_t constant_added(LLVMValueRef sum, LLVMValueRef value)
{
    bool is_sum = LLVMGetInstructionOpcode(sum) == LLVMAdd && LLVMGetOperand(sum, 0) == value &&
                  LLVMIsAConstantInt(LLVMGetOperand(sum, 1));
    return is_sum ? LLVMConstIntGetSExtValue(LLVMGetOperand(sum, 1)) : 0;
}

/* A counter that starts at a constant, and goes round only while it has not landed on another. */
static struct range measure_counter(const struct measurement *phi, const struct knowledge *on_edge,
                                    unsigned edge)
{
    LLVMValueRef next = LLVMGetIncomingValue(phi->value, edge);
    LLVMValueRef limit = knowledge_excluded_constant(on_edge, next);
    int64_t step = constant_added(next, phi->value);
    if (LLVMCountIncoming(phi->value) != 2 || step == 0 || !LLVMIsAConstantInt(limit) ||
        !LLVMIsAConstantInt(LLVMGetIncomingValue(phi->value, 1 - edge))) {
        return range_full(phi->width);
    }

    uint64_t first = LLVMConstIntGetZExtValue(LLVMGetIncomingValue(phi->value, 1 - edge));
    uint64_t end = LLVMConstIntGetZExtValue(limit);
    uint64_t length = (step > 0 ? end - first : first - end) & low_bits(phi->width);
    if (length == 0 || length % magnitude(step) != 0) {
        return range_full(phi->width);
    }

    struct range range = step > 0 ? range_between(phi->width, first, end - step)
                                  : range_between(phi->width, end - step, first);
    range.zero_bits = __builtin_ctzll(first | step);
    return range;
}

/* An incoming value may be of an earlier iteration, so only what was known on its edge applies. */
static struct range measure_incoming(const struct measurement *phi, unsigned edge)
{
    struct argument *argument = phi->argument;
    const struct cfg_node *from =
        cfg_node_of(argument->speculation->cfg, LLVMGetIncomingBlock(phi->value, edge));
    if (!from || !index_take_step(argument)) {
        return range_full(phi->width);
    }

    struct knowledge on_edge;
    knowledge_on_edge(&on_edge, from, LLVMGetInstructionParent(phi->value));
    struct range range = measure_counter(phi, &on_edge, edge);
    if (range_is_full(range)) {
        struct argument past = *argument;
        past.knowledge = &on_edge;
        range = measure(&past, LLVMGetIncomingValue(phi->value, edge), phi->depth + DETOUR_DEPTH);
        argument->steps = past.steps;
    }
    return range;
}

static struct range measure_phi(const struct measurement *phi)
{
    unsigned count = LLVMCountIncoming(phi->value);
    struct range range =
        count > 0 && count <= MOST_INCOMING ? measure_incoming(phi, 0) : range_full(phi->width);
    for (unsigned edge = 1; edge < count && !range_is_full(range); edge++) {
        range = range_union(range, measure_incoming(phi, edge));
    }
    return range;
}

static struct range measure_operation(const struct measurement *measured)
{
    LLVMValueRef value = measured->value;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMPHI) {
        return measure_phi(measured);
    }

    index_strip(measured->argument, value);
    if (LLVMIsABinaryOperator(value)) {
        return measure_arithmetic(measured);
    }
    if ((opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMTrunc) &&
        index_is_measurable(LLVMGetOperand(value, 0))) {
        return range_resized(operand_range(measured, 0), measured->width, opcode == LLVMSExt);
    }
    return opcode == LLVMSelect ? measure_select(measured) : measure_call(measured);
}

/* The values that stand in a relation to some member of `other`. If none does, the code is dead. */
static struct range satisfying(LLVMIntPredicate predicate, struct range other)
{
    unsigned width = other.width_bits;
    bool is_signed = predicate >= LLVMIntSGT;
    uint64_t least = range_least(range_full(width), is_signed);
    switch (predicate) {
    case LLVMIntEQ:
        return other;
    case LLVMIntULT:
    case LLVMIntSLT:
        return range_between(width, least, range_greatest(other, is_signed) - 1);
    case LLVMIntULE:
    case LLVMIntSLE:
        return range_between(width, least, range_greatest(other, is_signed));
    case LLVMIntUGT:
    case LLVMIntSGT:
        return range_between(width, range_least(other, is_signed) + 1, least - 1);
    case LLVMIntUGE:
    case LLVMIntSGE:
        return range_between(width, range_least(other, is_signed), least - 1);
    default:
        return range_full(width);
    }
}

/* Narrows a range by the comparisons of the value, or of the value plus a constant. */
static struct range apply_comparisons(const struct measurement *measured, struct range range)
{
    const struct knowledge *knowledge = measured->argument->knowledge;
    for (size_t index = 0; index < knowledge->comparison_count; index++) {
        const struct comparison *comparison = &knowledge->comparisons[index];
        uint64_t added = constant_added(comparison->left, measured->value);
        if (comparison->left == measured->value || added != 0) {
            struct range other =
                measure(measured->argument, comparison->right, measured->depth + DETOUR_DEPTH);
            range = range_intersection(range, range_sum(satisfying(comparison->predicate, other),
                                                        range_exactly(measured->width, -added)));
        }
    }
    return range;
}

static struct range measure(struct argument *argument, LLVMValueRef value, unsigned depth)
{
    struct measurement measured = {argument, value, integer_width(value), depth};
    if (LLVMIsAConstantInt(value)) {
        return range_exactly(measured.width, LLVMConstIntGetZExtValue(value));
    }
    if (depth > DEEPEST_VALUE || !index_take_step(argument)) {
        return range_full(measured.width);
    }

    size_t earlier_repairs = argument->proof->repair_count;
    struct range range =
        LLVMIsAInstruction(value) ? measure_operation(&measured) : range_full(measured.width);
    if (range_is_full(range) || argument_is_defined(argument, value)) {
        argument->proof->repair_count = earlier_repairs;
    }

    /* What a branch has compared is not poison, so neither side needs a repair. */
    size_t needed_repairs = argument->proof->repair_count;
    range = apply_comparisons(&measured, range_is_full(range) ? range_full(measured.width) : range);
    argument->proof->repair_count = needed_repairs;
    return range;
}
