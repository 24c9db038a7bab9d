#include "fuse/anchor.h"

#include "ir/walk.h"

enum {
    LONGEST_LOOK_BACK = 64 /* Instructions. */
};

/* Forcing a value into a register must not keep the back end from folding it into its user. */
static bool stands_alone(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (ir_is_float_or_double(type)) {
        LLVMOpcode opcode = ir_opcode(value);
        bool may_fuse =
            opcode == LLVMFMul && (LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract);
        return !may_fuse && opcode != LLVMFNeg && opcode != LLVMLoad;
    }
    if (!LLVMIsABinaryOperator(value) || LLVMGetTypeKind(type) != LLVMIntegerTypeKind) {
        return false;
    }
    FOR_EACH_USE (use, value) {
        if (LLVMIsAGetElementPtrInst(LLVMGetUser(use))) {
            return false;
        }
    }
    unsigned bits = LLVMGetIntTypeWidth(type);
    return (bits == 32 || bits == 64) && !LLVMIsAConstant(LLVMGetOperand(value, 1));
}

static bool is_used_beyond(LLVMValueRef value, const LLVMValueRef *passed, size_t count)
{
    FOR_EACH_USE (use, value) {
        if (!values_contain(passed, count, LLVMGetUser(use))) {
            return true;
        }
    }
    return false;
}

struct anchors anchors_find(LLVMValueRef head, const bool *wanted)
{
    struct anchors anchors = {0};
    LLVMValueRef passed[LONGEST_LOOK_BACK];
    size_t count = 0;

    for (LLVMValueRef value = LLVMGetPreviousInstruction(head);
         value && !LLVMIsAPHINode(value) && count < LONGEST_LOOK_BACK &&
         anchors.count < MOST_ANCHORS;
         value = LLVMGetPreviousInstruction(value)) {
        if (wanted[register_file_of(value)] && stands_alone(value) &&
            is_used_beyond(value, passed, count)) {
            anchors.values[anchors.count++] = value;
        }
        if (!LLVMIsADbgInfoIntrinsic(value)) {
            passed[count++] = value;
        }
    }
    return anchors;
}
