/*
 * Proof by what is bound to happen: every path from the place goes straight on to the load, or to
 * another access of its bytes. A loop or a call that may not end leaves that in doubt.
 */
#include "speculate/safety/argument.h"
#include "speculate/safety/paths.h"

enum {
    DEEPEST_LIKENESS = 4
};

struct advance {
    struct argument *argument;
    access_test *suits;
    size_t steps;
    struct node_list list;
};

static bool have_same_operation(LLVMValueRef left, LLVMValueRef right)
{
    if (LLVMGetInstructionOpcode(left) != LLVMGetInstructionOpcode(right) ||
        LLVMTypeOf(left) != LLVMTypeOf(right)) {
        return false;
    }
    if (LLVMIsAGetElementPtrInst(left)) {
        return LLVMGetGEPSourceElementType(left) == LLVMGetGEPSourceElementType(right) &&
               LLVMGetNumOperands(left) == LLVMGetNumOperands(right);
    }
    return LLVMIsABinaryOperator(left) || LLVMIsACastInst(left);
}

/* Whether a part of the load's address, once stripped, equals another value that is not poison. */
static bool is_alike(const struct speculation *speculation, LLVMValueRef own, LLVMValueRef other,
                     unsigned depth)
{
    if (own == other) {
        return true;
    }
    if (depth == DEEPEST_LIKENESS || !speculation_moves(speculation, own) ||
        !have_same_operation(own, other)) {
        return false;
    }
    for (int index = 0; index < LLVMGetNumOperands(own); index++) {
        if (!is_alike(speculation, LLVMGetOperand(own, index), LLVMGetOperand(other, index),
                      depth + 1)) {
            return false;
        }
    }
    return true;
}

/* Only an anchored address is sure to be what its polynomial says. */
static bool has_same_address(const struct argument *argument, LLVMValueRef pointer)
{
    int64_t distance_bytes;
    if (argument->speculation->anchor) {
        return argument_distance(argument, argument->load.pointer, pointer, &distance_bytes) &&
               distance_bytes == 0;
    }
    return is_alike(argument->speculation, argument->load.pointer, pointer, 0);
}

static bool touches_the_bytes(struct argument *argument, const struct access *access)
{
    if (access->size_bytes < argument->load.size_bytes ||
        !has_same_address(argument, access->pointer)) {
        return false;
    }
    argument_limit_alignment(argument, LLVMGetAlignment(access->instruction));
    return true;
}

static bool is_goal(const struct advance *advance, LLVMValueRef instruction)
{
    struct access access;
    return access_describe(advance->argument->ir, instruction, &access) && is_evidence(&access) &&
           advance->suits(advance->argument, &access);
}

static bool leave_block(struct advance *advance, const struct cfg_node *node)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(node->block);
    unsigned count = LLVMGetNumSuccessors(terminator);
    for (unsigned index = 0; index < count; index++) {
        const struct cfg_node *successor =
            cfg_node_of(advance->argument->speculation->cfg, LLVMGetSuccessor(terminator, index));
        if (++advance->steps > PATHS_MOST_INSTRUCTIONS || successor->order <= node->order ||
            !node_list_add(&advance->list, successor)) {
            return false;
        }
    }
    return count > 0;
}

static bool descend_block(struct advance *advance, LLVMValueRef first)
{
    struct argument *argument = advance->argument;
    for (LLVMValueRef current = first; current; current = LLVMGetNextInstruction(current)) {
        if (is_goal(advance, current)) {
            return true;
        }
        advance->steps += !LLVMIsADbgInfoIntrinsic(current);
        if (advance->steps > PATHS_MOST_INSTRUCTIONS ||
            !paths_pass_quietly(argument->speculation, current)) {
            return false;
        }
    }

    const struct cfg_node *node =
        cfg_node_of(argument->speculation->cfg, LLVMGetInstructionParent(first));
    return node && leave_block(advance, node);
}

bool is_bound_to_access(struct argument *argument, access_test *suits)
{
    struct advance advance = {.argument = argument, .suits = suits};
    bool is_certain = descend_block(&advance, argument->speculation->place);
    for (size_t index = 0; is_certain && index < advance.list.count; index++) {
        is_certain =
            descend_block(&advance, LLVMGetFirstInstruction(advance.list.nodes[index]->block));
    }
    return is_certain;
}

struct objection prove_by_certainty(struct argument *argument)
{
    bool is_certain = is_bound_to_access(argument, touches_the_bytes);
    return (struct objection){.reason = is_certain ? CAIF_REASON_NONE : CAIF_REASON_MAY_FAULT};
}
