/*
 * Packing is a guarantee, paid for by hiding both accesses from the back end. A pair is packed
 * unless the back end would have done something better with what it can no longer see.
 */
#include "fuse/cost.h"

#include "fuse/pack.h"
#include "ir/walk.h"

/* A plain access reaches the frame through `sp` and a global through `%lo`, with no `addi`. */
static bool has_free_base(const struct access *access)
{
    LLVMValueRef base = ir_without_offsets(access->pointer);
    return LLVMIsAAllocaInst(base) || LLVMIsAConstant(base);
}

static bool moves_bits(const struct access *access)
{
    return !ir_is_float_or_double(access->type) ||
           (access->effect == CAIF_MOD_REF_WRITE &&
            LLVMIsAConstant(LLVMGetOperand(access->instruction, 0)));
}

/* Whether the back end might make one wider access of the two. */
static bool may_merge(const struct target *target, const struct candidate *candidate)
{
    bool ascends = candidate->distance_bytes > 0;
    const struct access *low = ascends ? &candidate->head->access : &candidate->tail->access;
    const struct access *high = ascends ? &candidate->tail->access : &candidate->head->access;
    uint64_t gap_bytes = ascends ? candidate->distance_bytes : -candidate->distance_bytes;

    return gap_bytes == low->size_bytes && gap_bytes == high->size_bytes && gap_bytes < 8 &&
           moves_bits(low) && moves_bits(high) &&
           (target->allows_misaligned || LLVMGetAlignment(low->instruction) >= 2 * gap_bytes);
}

/* Whether an instruction is content with any bits above its operand's width. */
static bool ignores_high_bits(LLVMValueRef user, LLVMValueRef operand)
{
    switch (ir_opcode(user)) {
    case LLVMStore:
    case LLVMTrunc:
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
        return true;
    case LLVMLShr:
    case LLVMAShr:
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
    case LLVMSIToFP:
    case LLVMUIToFP:
        return LLVMGetIntTypeWidth(LLVMTypeOf(operand)) == 32; /* These have word forms. */
    default:
        return false;
    }
}

/* Whether some user would have to extend a value again, not knowing that its load has done so. */
static bool repeats_extension(LLVMValueRef value, LLVMOpcode free_extension)
{
    if (LLVMGetIntTypeWidth(LLVMTypeOf(value)) >= 64) {
        return false;
    }
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (ir_opcode(user) == free_extension ? repeats_extension(user, free_extension)
                                              : !ignores_high_bits(user, value)) {
            return true;
        }
    }
    return false;
}

static bool loses_by_packing(const struct access *access)
{
    enum extension extension = pack_extension(access);
    LLVMOpcode free_extension = extension == EXTENSION_SIGN ? LLVMSExt : LLVMZExt;
    return has_free_base(access) ||
           (extension != EXTENSION_NONE && repeats_extension(access->instruction, free_extension));
}

static caif_reason reason_not_to_pack(const struct job *job, const struct pressure *pressure,
                                      const struct candidate *candidate)
{
    if (job->settings->pack != PACKING_AUTO) {
        return job->settings->pack == PACKING_OFF ? CAIF_REASON_REQUESTED : CAIF_REASON_NONE;
    }
    /* No access can be scheduled past a packed pair, and scheduling is how spills are avoided. */
    if (pressure_is_high(pressure)) {
        return CAIF_REASON_PRESSURE;
    }
    bool loses = loses_by_packing(&candidate->head->access) ||
                 loses_by_packing(&candidate->tail->access) || may_merge(&job->target, candidate);
    return loses ? CAIF_REASON_PACKING_COSTS : CAIF_REASON_NONE;
}

struct advice cost_advise(const struct job *job, struct pressure *pressure,
                          const struct candidate *candidate)
{
    /* The pieces of a split access pair by themselves. */
    if (target_splits(&job->target, &candidate->head->access) ||
        target_splits(&job->target, &candidate->tail->access)) {
        return (struct advice){CAIF_ACTION_LEAVE, CAIF_REASON_MISALIGNED};
    }

    pressure_add_hoist(pressure, candidate);
    caif_reason reason = reason_not_to_pack(job, pressure, candidate);
    return (struct advice){reason == CAIF_REASON_NONE ? CAIF_ACTION_PACK : CAIF_ACTION_CLUSTER,
                           reason};
}
