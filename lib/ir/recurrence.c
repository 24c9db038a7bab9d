#include "ir/recurrence.h"

static bool match_increment(LLVMValueRef value, LLVMValueRef phi, struct increment *increment)
{
    *increment = (struct increment){.instruction = value};
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMAdd:
        increment->carried_operand = LLVMGetOperand(value, 1) == phi;
        return true;
    case LLVMOr:
        return LLVMGetIsDisjoint(value);
    case LLVMSub:
    case LLVMGetElementPtr:
        return true;
    default:
        return false;
    }
}

static bool match_cycle(LLVMValueRef phi, unsigned back_edge, struct recurrence *recurrence)
{
    recurrence->header = LLVMGetInstructionParent(phi);
    recurrence->start = LLVMGetIncomingValue(phi, 1 - back_edge);
    recurrence->increment_count = 0;

    LLVMValueRef value = LLVMGetIncomingValue(phi, back_edge);
    while (value != phi && recurrence->increment_count < RECURRENCE_LONGEST) {
        struct increment *increment = &recurrence->increments[recurrence->increment_count++];
        if (!match_increment(value, phi, increment)) {
            return false;
        }
        value = LLVMGetOperand(value, increment->carried_operand);
    }
    return value == phi;
}

/* Whether `increment`, which adds a constant, would turn `from` into `to`. */
static bool steps_between(LLVMValueRef increment, LLVMValueRef from, LLVMValueRef to)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(increment);
    LLVMValueRef step = LLVMIsAConstantInt(LLVMGetOperand(increment, 1));
    if (!step || LLVMGetNumOperands(increment) != 2) {
        return false;
    }
    if (opcode == LLVMGetElementPtr) {
        return LLVMIsAGetElementPtrInst(to) && LLVMGetNumOperands(to) == 2 &&
               LLVMGetOperand(to, 0) == from && LLVMGetOperand(to, 1) == step &&
               LLVMGetGEPSourceElementType(to) == LLVMGetGEPSourceElementType(increment);
    }

    /* At 64 bits nothing rests on the increment's flags, which say nothing of the first step. */
    if (opcode != LLVMAdd ||
        LLVMTypeOf(step) != LLVMInt64TypeInContext(LLVMGetTypeContext(LLVMTypeOf(step)))) {
        return false;
    }
    if (LLVMIsAConstantInt(from)) {
        return to == LLVMConstAdd(from, step);
    }
    return ir_opcode(to) == LLVMAdd && LLVMGetOperand(to, 0) == from &&
           LLVMGetOperand(to, 1) == step;
}

/* For `i + 4 <= n` LLVM counts with i + 4, and `i` is a phi that follows one step behind. */
static bool match_follower(LLVMValueRef phi, unsigned back_edge, struct recurrence *recurrence)
{
    LLVMValueRef leader = LLVMIsAPHINode(LLVMGetIncomingValue(phi, back_edge));
    if (!leader || LLVMGetInstructionParent(leader) != LLVMGetInstructionParent(phi)) {
        return false;
    }

    LLVMValueRef start = LLVMGetIncomingValue(phi, 1 - back_edge);
    unsigned leader_edge = LLVMGetIncomingBlock(leader, 0) != LLVMGetIncomingBlock(phi, back_edge);
    bool follows = match_cycle(leader, leader_edge, recurrence) &&
                   recurrence->increment_count == 1 &&
                   steps_between(recurrence->increments[0].instruction, start, recurrence->start);
    recurrence->start = start;
    return follows;
}

bool recurrence_match(LLVMValueRef value, struct recurrence *recurrence)
{
    return LLVMIsAPHINode(value) && LLVMCountIncoming(value) == 2 &&
           (match_cycle(value, 0, recurrence) || match_cycle(value, 1, recurrence) ||
            match_follower(value, 0, recurrence) || match_follower(value, 1, recurrence));
}
