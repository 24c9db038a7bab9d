/*
 * The heuristics are of the kinds in Ball and Larus, "Branch Prediction for Free". Each that
 * applies gives a chance, and the chances are combined as in Wu and Larus.
 */
#include "speculate/odds/heuristics.h"

#include "ir/walk.h"
#include "speculate/odds/combine.h"

/* How often each heuristic is taken to be right. */
static const double avoids_dead_end = 2000.0 / 2001;
static const double stays_in_loop = 0.9;
static const double enters_loop = 0.75;
static const double pointers_differ = 0.625;
static const double integers_differ = 0.625;
static const double is_positive = 0.625;
static const double floats_differ = 0.625;
static const double is_a_number = 0.999;

enum {
    MOST_CONDITION_DEPTH = 3,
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

static bool tests_bits(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value) == LLVMAnd;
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

static double judge_integers(LLVMValueRef comparison)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    LLVMValueRef left = LLVMGetOperand(comparison, 0);
    LLVMValueRef right = LLVMGetOperand(comparison, 1);
    if (ir_is_pointer(left)) {
        return favour(predicate == LLVMIntNE, predicate == LLVMIntEQ, pointers_differ);
    }
    if (!LLVMIsAConstantInt(right) || LLVMGetIntTypeWidth(LLVMTypeOf(right)) > 64 ||
        tests_bits(left)) {
        return NO_OPINION;
    }
    if (predicate == LLVMIntNE || predicate == LLVMIntEQ) {
        return predicate == LLVMIntNE ? integers_differ : 1 - integers_differ;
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

static bool is_true(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && !LLVMIsNull(value);
}

/* The chance that a condition holds. */
static double judge_condition(LLVMValueRef condition, unsigned depth)
{
    if (depth > MOST_CONDITION_DEPTH) {
        return NO_OPINION;
    }
    switch (LLVMGetInstructionOpcode(condition)) {
    case LLVMICmp:
        return judge_integers(condition);
    case LLVMFCmp:
        return judge_floats(LLVMGetFCmpPredicate(condition));
    case LLVMFreeze:
        return judge_condition(LLVMGetOperand(condition, 0), depth + 1);
    case LLVMXor:
        return is_true(LLVMGetOperand(condition, 1))
                   ? opposite(judge_condition(LLVMGetOperand(condition, 0), depth + 1))
                   : NO_OPINION;
    default:
        return NO_OPINION;
    }
}

/* An edge to a preheader enters its loop too. */
static bool leads_to_loop(const struct frequencies *frequencies, const struct cfg_node *node,
                          unsigned edge)
{
    if (frequency_edge_shape(frequencies, node, edge).enters_loop) {
        return true;
    }
    LLVMBasicBlockRef target = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(node->block), edge);
    const struct cfg_node *next = cfg_node_of(&frequencies->cfg, target);
    return LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(target)) == 1 &&
           next->predecessors.count == 1 && frequency_edge_shape(frequencies, next, 0).enters_loop;
}

double heuristics_judge(const struct ir_module *ir, const struct frequencies *frequencies,
                        const struct cfg_node *node)
{
    (void)ir;
    struct edge_shape first = frequency_edge_shape(frequencies, node, 0);
    struct edge_shape second = frequency_edge_shape(frequencies, node, 1);
    if (first.is_unlikely != second.is_unlikely) {
        return favour(second.is_unlikely, first.is_unlikely, avoids_dead_end);
    }
    if (first.leaves_loop != second.leaves_loop) {
        return favour(second.leaves_loop, first.leaves_loop, stays_in_loop);
    }

    double by_loop = favour(leads_to_loop(frequencies, node, 0),
                            leads_to_loop(frequencies, node, 1), enters_loop);
    LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block));
    return odds_combine(by_loop, judge_condition(condition, 0));
}
