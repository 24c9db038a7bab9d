#include "fuse/critical.h"

#include "ir/effects.h"
#include "ir/walk.h"

enum {
    LONGEST_SEARCH = 32 /* Instructions. A longer recurrence hides a load's delay. */
};

/* Searches back from the address, breadth first. */
bool critical_is_chased(const struct loop *loop, LLVMValueRef access)
{
    LLVMValueRef found[LONGEST_SEARCH] = {access};
    size_t count = LLVMIsALoadInst(access) ? 1 : 0;
    for (size_t next = 0; next < count; next++) {
        int operand_count = effects_is_call(found[next]) ? 0 : LLVMGetNumOperands(found[next]);
        for (int index = 0; index < operand_count && index < LONGEST_SEARCH; index++) {
            LLVMValueRef operand = LLVMGetOperand(found[next], index);
            if (operand == access) {
                return true;
            }
            if (count < LONGEST_SEARCH && loop_defines(loop, operand) &&
                !values_contain(found, count, operand)) {
                found[count++] = operand;
            }
        }
    }
    return false;
}
