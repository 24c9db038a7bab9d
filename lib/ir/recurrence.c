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

bool recurrence_match(LLVMValueRef value, struct recurrence *recurrence)
{
    return LLVMIsAPHINode(value) && LLVMCountIncoming(value) == 2 &&
           (match_cycle(value, 0, recurrence) || match_cycle(value, 1, recurrence));
}
