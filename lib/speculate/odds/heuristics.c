/*
 * The heuristics are of the kinds in Ball and Larus, "Branch Prediction for Free". Each that
 * applies gives a chance, and the chances are combined as in Wu and Larus. Their heuristic for
 * stores is left out, since it made no difference on the study's programs.
 */
#include "speculate/odds/heuristics.h"

#include "ir/effects.h"
#include "ir/walk.h"
#include "speculate/hints/combine.h"

/* How often each heuristic is taken to be right. */
static const double avoids_dead_end = 2000.0 / 2001;
static const double repeats_loop = 0.9;
static const double stays_in_loop = 0.8;
static const double enters_loop = 0.7;
static const double avoids_call = 0.7;
static const double avoids_return = 0.67;
static const double result_is_not_null = 0.85;
static const double pointers_differ = 0.625;
static const double integers_differ = 0.625;
static const double is_positive = 0.7;
static const double floats_differ = 0.625;
static const double is_a_number = 0.999;

enum {
    MOST_CONDITION_DEPTH = 3,
};

/* What lies just beyond an edge. */
struct prospect {
    struct edge_shape shape;
    bool calls; /* In a block that no other edge leads to. */
    bool returns;
};

static double opposite(double opinion)
{
    return opinion < 0 ? NO_OPINION : 1 - opinion;
}

/* An opinion for the edge that has some property, if only one of the two has it. */
static double favour(bool first, bool second, double chance)
{
    if (first == second) {
        return NO_OPINION;
    }
    return first ? chance : 1 - chance;
}

static double avoid(bool first, bool second, double chance)
{
    return opposite(favour(first, second, chance));
}

static bool is_true_call(LLVMValueRef value)
{
    return effects_is_call(value) && !LLVMIsAIntrinsicInst(value);
}

/* LLVM writes x >= 0 as x > -1 and x <= 0 as x < 1. */
static double judge_sign(LLVMIntPredicate predicate, int64_t bound)
{
    bool is_above =
        (predicate == LLVMIntSGT && bound <= 0) || (predicate == LLVMIntSGE && bound >= 0);
    bool is_below =
        (predicate == LLVMIntSLT && bound >= 0) || (predicate == LLVMIntSLE && bound <= 0);
    return bound >= -1 && bound <= 1 ? favour(is_above, is_below, is_positive) : NO_OPINION;
}

/* Zero may mean success or "no" as a call's result, and says nothing of a flag. */
static double judge_inequality(LLVMValueRef left, LLVMValueRef right)
{
    bool tests_result = is_true_call(left) && LLVMIsAConstant(right) && LLVMIsNull(right);
    if (ir_is_pointer(left)) {
        return tests_result ? result_is_not_null : pointers_differ;
    }
    bool tests_bits = LLVMGetInstructionOpcode(left) == LLVMAnd;
    return LLVMIsAConstantInt(right) && !tests_result && !tests_bits ? integers_differ : NO_OPINION;
}

static double judge_comparison(LLVMValueRef comparison)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    LLVMValueRef right = LLVMGetOperand(comparison, 1);
    if (predicate == LLVMIntNE || predicate == LLVMIntEQ) {
        double differ = judge_inequality(LLVMGetOperand(comparison, 0), right);
        return predicate == LLVMIntNE ? differ : opposite(differ);
    }
    if (!LLVMIsAConstantInt(right) || LLVMGetIntTypeWidth(LLVMTypeOf(right)) > 64) {
        return NO_OPINION;
    }
    return judge_sign(predicate, LLVMConstIntGetSExtValue(right));
}

static double judge_floats(LLVMRealPredicate predicate)
{
    if (predicate == LLVMRealORD || predicate == LLVMRealUNO) {
        return predicate == LLVMRealORD ? is_a_number : 1 - is_a_number;
    }
    return favour(predicate == LLVMRealONE || predicate == LLVMRealUNE,
                  predicate == LLVMRealOEQ || predicate == LLVMRealUEQ, floats_differ);
}

/* Two conditions are taken to be independent, and one without an opinion to be even. */
static double both(double first, double second)
{
    if (first < 0 && second < 0) {
        return NO_OPINION;
    }
    return (first < 0 ? 0.5 : first) * (second < 0 ? 0.5 : second);
}

static double either(double first, double second)
{
    return opposite(both(opposite(first), opposite(second)));
}

static bool operand_is(LLVMValueRef condition, unsigned index, bool truth)
{
    LLVMValueRef operand = LLVMGetOperand(condition, index);
    return LLVMIsAConstantInt(operand) && !LLVMIsNull(operand) == truth;
}

static double judge_operand(LLVMValueRef user, unsigned index, unsigned depth);

/* A select is how LLVM writes && and || without a branch. */
static double judge_select(LLVMValueRef select, unsigned depth)
{
    if (operand_is(select, 2, false)) {
        return both(judge_operand(select, 0, depth), judge_operand(select, 1, depth));
    }
    if (operand_is(select, 1, true)) {
        return either(judge_operand(select, 0, depth), judge_operand(select, 2, depth));
    }
    return NO_OPINION;
}

/* The chance that a condition holds. */
static double judge_condition(LLVMValueRef condition, unsigned depth)
{
    switch (LLVMGetInstructionOpcode(condition)) {
    case LLVMICmp:
        return judge_comparison(condition);
    case LLVMFCmp:
        return judge_floats(LLVMGetFCmpPredicate(condition));
    case LLVMFreeze:
        return judge_operand(condition, 0, depth);
    case LLVMXor:
        return operand_is(condition, 1, true) ? opposite(judge_operand(condition, 0, depth))
                                              : NO_OPINION;
    case LLVMAnd:
        return both(judge_operand(condition, 0, depth), judge_operand(condition, 1, depth));
    case LLVMOr:
        return either(judge_operand(condition, 0, depth), judge_operand(condition, 1, depth));
    case LLVMSelect:
        return judge_select(condition, depth);
    default:
        return NO_OPINION;
    }
}

static double judge_operand(LLVMValueRef user, unsigned index, unsigned depth)
{
    return depth < MOST_CONDITION_DEPTH ? judge_condition(LLVMGetOperand(user, index), depth + 1)
                                        : NO_OPINION;
}

static bool has_call(LLVMBasicBlockRef block)
{
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (is_true_call(instruction)) {
            return true;
        }
    }
    return false;
}

static struct prospect look_along(const struct frequencies *frequencies,
                                  const struct cfg_node *node, unsigned edge)
{
    LLVMBasicBlockRef block = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(node->block), edge);
    const struct cfg_node *target = cfg_node_of(&frequencies->cfg, block);
    bool is_own = target->predecessors.count == 1;
    struct prospect prospect = {.shape = frequency_edge_shape(frequencies, node, edge),
                                .calls = is_own && has_call(block)};

    /* A jump on to a loop or to a return counts too. */
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (LLVMGetNumSuccessors(terminator) == 1) {
        prospect.shape.enters_loop |=
            is_own && frequency_edge_shape(frequencies, target, 0).enters_loop;
        terminator = LLVMGetBasicBlockTerminator(LLVMGetSuccessor(terminator, 0));
    }
    prospect.returns = LLVMIsAReturnInst(terminator);
    return prospect;
}

/* The heuristics that silence all others. */
static double judge_shapes(struct edge_shape first, struct edge_shape second)
{
    if (first.is_unlikely != second.is_unlikely) {
        return avoid(first.is_unlikely, second.is_unlikely, avoids_dead_end);
    }
    if (first.leaves_loop != second.leaves_loop) {
        bool is_latch = (first.leaves_loop ? second : first).goes_back;
        return avoid(first.leaves_loop, second.leaves_loop,
                     is_latch ? repeats_loop : stays_in_loop);
    }
    return NO_OPINION;
}

double heuristics_judge_condition(const struct frequencies *frequencies,
                                  const struct cfg_node *node)
{
    double chance = judge_shapes(frequency_edge_shape(frequencies, node, 0),
                                 frequency_edge_shape(frequencies, node, 1));
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
    return chance >= 0 ? chance : judge_condition(LLVMGetCondition(branch), 0);
}

double heuristics_judge(const struct frequencies *frequencies, const struct cfg_node *node)
{
    struct prospect first = look_along(frequencies, node, 0);
    struct prospect second = look_along(frequencies, node, 1);
    double chance = heuristics_judge_condition(frequencies, node);
    if (judge_shapes(first.shape, second.shape) >= 0) {
        return chance;
    }

    chance = odds_combine(chance,
                          favour(first.shape.enters_loop, second.shape.enters_loop, enters_loop));
    chance = odds_combine(chance, avoid(first.calls, second.calls, avoids_call));
    return odds_combine(chance, avoid(first.returns, second.returns, avoids_return));
}
