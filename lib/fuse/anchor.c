#include "fuse/anchor.h"

#include "ir/version.h"
#include "ir/walk.h"

enum {
    LONGEST_LOOK_BACK = 64 /* Instructions. */
};

/* Forcing a value into a register must not keep the back end from folding it into its user. */
static bool stands_alone(LLVMValueRef value)
{
    LLVMOpcode opcode = ir_opcode(value);
    bool may_fuse = opcode == LLVMFMul && (LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract);
    return !may_fuse && opcode != LLVMFNeg && opcode != LLVMLoad;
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

struct anchors anchors_find(LLVMValueRef head)
{
    struct anchors anchors = {0};
    LLVMValueRef passed[LONGEST_LOOK_BACK];
    size_t count = 0;

    for (LLVMValueRef value = LLVMGetPreviousInstruction(head);
         value && !LLVMIsAPHINode(value) && count < LONGEST_LOOK_BACK &&
         anchors.count < MOST_ANCHORS;
         value = LLVMGetPreviousInstruction(value)) {
        if (ir_is_float_or_double(LLVMTypeOf(value)) && stands_alone(value) &&
            is_used_beyond(value, passed, count)) {
            anchors.values[anchors.count++] = value;
        }
        if (!LLVMIsADbgInfoIntrinsic(value)) {
            passed[count++] = value;
        }
    }
    return anchors;
}

bool anchor_function(const struct job *job, LLVMValueRef cause)
{
    const char *feature = version_order_keeping_feature();
    if (!feature || !target_takes_tuning(job->function) ||
        target_mentions_feature(job->function, feature)) {
        return true;
    }

    remarks_add_passed(&job->report->remarks, "OrderKept",
                       "scheduling for latency switched off, to spare registers", cause);
    return target_add_feature(job->function, feature);
}
