#include "speculate/safety/knowledge.h"

#include "ir/effects.h"
#include "ir/walk.h"
#include "speculate/safety/paths.h"

enum {
    MOST_DOMINATORS = 24,
    MOST_INSTRUCTIONS = 384,
    DEEPEST_OPERAND = 6
};

struct relatives {
    LLVMIntPredicate negated; /* It holds when the predicate fails. */
    LLVMIntPredicate swapped; /* It says the same of the operands in the other order. */
};

static struct relatives relatives_of(LLVMIntPredicate predicate)
{
    static const struct relatives table[] = {
        [0] = {LLVMIntNE, LLVMIntEQ},
        [LLVMIntNE - LLVMIntEQ] = {LLVMIntEQ, LLVMIntNE},
        [LLVMIntUGT - LLVMIntEQ] = {LLVMIntULE, LLVMIntULT},
        [LLVMIntUGE - LLVMIntEQ] = {LLVMIntULT, LLVMIntULE},
        [LLVMIntULT - LLVMIntEQ] = {LLVMIntUGE, LLVMIntUGT},
        [LLVMIntULE - LLVMIntEQ] = {LLVMIntUGT, LLVMIntUGE},
        [LLVMIntSGT - LLVMIntEQ] = {LLVMIntSLE, LLVMIntSLT},
        [LLVMIntSGE - LLVMIntEQ] = {LLVMIntSLT, LLVMIntSLE},
        [LLVMIntSLT - LLVMIntEQ] = {LLVMIntSGE, LLVMIntSGT},
        [LLVMIntSLE - LLVMIntEQ] = {LLVMIntSGT, LLVMIntSGE},
    };
    return table[predicate - LLVMIntEQ];
}

/* So many of an instruction's first operands make it poison if they are. */
static int poisoning_operands(LLVMValueRef value)
{
    if (LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsAICmpInst(value) ||
        LLVMIsAGetElementPtrInst(value)) {
        return LLVMGetNumOperands(value);
    }
    return LLVMIsASelectInst(value) ? 1 : 0;
}

static void learn_defined(struct knowledge *knowledge, LLVMValueRef value, unsigned depth)
{
    if (LLVMIsAConstantInt(value) || depth > DEEPEST_OPERAND ||
        knowledge->defined_count == KNOWLEDGE_MOST_DEFINED ||
        values_contain(knowledge->defined, knowledge->defined_count, value)) {
        return;
    }

    /* A vector may be poison in some lanes only. */
    if (ir_is_pointer(value) || LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind) {
        knowledge->defined[knowledge->defined_count++] = value;
        for (int index = 0; index < poisoning_operands(value); index++) {
            learn_defined(knowledge, LLVMGetOperand(value, index), depth + 1);
        }
    }
}

static void learn_comparison(struct knowledge *knowledge, LLVMValueRef comparison, bool holds)
{
    if (knowledge->comparison_count + 2 > KNOWLEDGE_MOST_COMPARISONS) {
        return;
    }

    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    predicate = holds ? predicate : relatives_of(predicate).negated;
    LLVMValueRef left = LLVMGetOperand(comparison, 0);
    LLVMValueRef right = LLVMGetOperand(comparison, 1);
    knowledge->comparisons[knowledge->comparison_count++] =
        (struct comparison){left, predicate, right};
    knowledge->comparisons[knowledge->comparison_count++] =
        (struct comparison){right, relatives_of(predicate).swapped, left};
    learn_defined(knowledge, comparison, 0);
}

/* The second half of a true `a && b` or a false `a || b`, in either spelling. Otherwise NULL. */
static LLVMValueRef second_half(LLVMValueRef condition, bool holds)
{
    if (LLVMGetInstructionOpcode(condition) == (holds ? LLVMAnd : LLVMOr)) {
        return LLVMGetOperand(condition, 1);
    }
    LLVMValueRef opposite = LLVMConstInt(LLVMTypeOf(condition), !holds, false);
    bool is_logical =
        LLVMIsASelectInst(condition) && LLVMGetOperand(condition, holds ? 2 : 1) == opposite;
    return is_logical ? LLVMGetOperand(condition, holds ? 1 : 2) : NULL;
}

static void learn_condition(struct knowledge *knowledge, LLVMValueRef condition, bool holds,
                            unsigned depth)
{
    LLVMValueRef second = depth < DEEPEST_OPERAND ? second_half(condition, holds) : NULL;
    if (second) {
        learn_condition(knowledge, LLVMGetOperand(condition, 0), holds, depth + 1);
        learn_condition(knowledge, second, holds, depth + 1);
    } else if (LLVMIsAICmpInst(condition)) {
        learn_comparison(knowledge, condition, holds);
    }
}

static void learn_edge(struct knowledge *knowledge, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
    if (LLVMIsABranchInst(branch) && LLVMIsConditional(branch) &&
        LLVMGetSuccessor(branch, 0) != LLVMGetSuccessor(branch, 1)) {
        learn_condition(knowledge, LLVMGetCondition(branch), LLVMGetSuccessor(branch, 0) == to, 0);
    }
}

/* Whether a block is entered only from its dominator, and by the back edges of its own loop. */
static bool has_one_way_in(const struct cfg_node *node)
{
    for (size_t index = 0; index < node->predecessors.count; index++) {
        const struct cfg_node *predecessor = node->predecessors.items[index];
        if (index == MOST_DOMINATORS ||
            (predecessor != node->dominator && !cfg_dominates(node, predecessor))) {
            return false;
        }
    }
    return true;
}

static void learn_dominating_edges(struct knowledge *knowledge, const struct cfg_node *node)
{
    for (size_t count = 0; count < MOST_DOMINATORS && node->order > 0; count++) {
        if (has_one_way_in(node)) {
            learn_edge(knowledge, node->dominator->block, node->block);
        }
        node = node->dominator;
    }
}

/* Learns from an instruction that has run or is sure to. True if it is a plain access of some
 * bytes. */
static bool learn_use(struct knowledge *knowledge, const struct ir_module *ir, LLVMValueRef user)
{
    struct access access;
    if (access_describe(ir, user, &access) && access.size_bytes != 0) {
        learn_defined(knowledge, access.pointer, 0);
        return is_evidence(&access);
    }

    if (LLVMIsASwitchInst(user)) {
        learn_defined(knowledge, LLVMGetOperand(user, 0), 0);
    } else if (LLVMIsABranchInst(user) && LLVMIsConditional(user)) {
        learn_defined(knowledge, LLVMGetCondition(user), 0);
    }
    return false;
}

static void learn_from_past(struct knowledge *knowledge, const struct speculation *speculation,
                            const struct cfg_node *node)
{
    LLVMValueRef current = LLVMGetPreviousInstruction(speculation->place);
    for (size_t count = 0; count < MOST_INSTRUCTIONS && (current || node->order > 0);) {
        if (!current) {
            node = node->dominator;
            current = LLVMGetLastInstruction(node->block);
        }
        if (learn_use(knowledge, &speculation->alias->ir, current) &&
            knowledge->witness_count < KNOWLEDGE_MOST_WITNESSES) {
            knowledge->witnesses[knowledge->witness_count++] = current;
        }
        count += !LLVMIsADbgInfoIntrinsic(current);
        current = LLVMGetPreviousInstruction(current);
    }
}

static void learn_from_future(struct knowledge *knowledge, const struct speculation *speculation)
{
    LLVMValueRef current = speculation->place;
    for (size_t count = 0;
         count < MOST_INSTRUCTIONS && current && paths_pass_quietly(speculation, current);) {
        learn_use(knowledge, &speculation->alias->ir, current);
        count += !LLVMIsADbgInfoIntrinsic(current);
        current = LLVMGetNextInstruction(current);
    }
}

static void forget_all(struct knowledge *knowledge)
{
    knowledge->comparison_count = 0;
    knowledge->defined_count = 0;
    knowledge->witness_count = 0;
}

void knowledge_at_place(struct knowledge *knowledge, const struct speculation *speculation)
{
    const struct cfg_node *node =
        cfg_node_of(speculation->cfg, LLVMGetInstructionParent(speculation->place));
    forget_all(knowledge);
    if (node) {
        learn_from_past(knowledge, speculation, node);
        learn_from_future(knowledge, speculation);
        learn_dominating_edges(knowledge, node);
    }
}

void knowledge_on_edge(struct knowledge *knowledge, const struct cfg_node *from,
                       LLVMBasicBlockRef to)
{
    forget_all(knowledge);
    learn_edge(knowledge, from->block, to);
    learn_dominating_edges(knowledge, from);
}

static bool is_promised_defined(const struct ir_module *ir, LLVMValueRef value)
{
    return value_attribute(ir, value, ATTRIBUTE_NOUNDEF) ||
           (LLVMIsALoadInst(value) && ir_metadata(ir, value, METADATA_NOUNDEF));
}

bool knowledge_is_defined(const struct knowledge *knowledge, const struct speculation *speculation,
                          LLVMValueRef value)
{
    if (LLVMIsAConstantInt(value) || LLVMIsAFreezeInst(value) ||
        values_contain(knowledge->defined, knowledge->defined_count, value)) {
        return true;
    }
    return !speculation_moves(speculation, value) &&
           is_promised_defined(&speculation->alias->ir, value);
}

LLVMValueRef knowledge_excluded_constant(const struct knowledge *knowledge, LLVMValueRef left)
{
    for (size_t index = 0; index < knowledge->comparison_count; index++) {
        const struct comparison *comparison = &knowledge->comparisons[index];
        if (comparison->left == left && comparison->predicate == LLVMIntNE &&
            LLVMIsConstant(comparison->right)) {
            return comparison->right;
        }
    }
    return NULL;
}
