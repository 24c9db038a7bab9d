/* Makes the motion last through the back end. A packed pair needs no help. */
#include "fuse/pack.h"
#include "ir/edit.h"
#include "ir/hold.h"
#include "ir/walk.h"
#include "speculate/motion.h"

static bool is_used_at_home(LLVMValueRef instruction)
{
    FOR_EACH_USE (use, instruction) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAPHINode(user) &&
            LLVMGetInstructionParent(user) == LLVMGetInstructionParent(instruction)) {
            return true;
        }
    }
    return false;
}

static bool is_signed_comparison(LLVMValueRef user)
{
    LLVMIntPredicate predicate = LLVMIsAICmpInst(user) ? LLVMGetICmpPredicate(user) : LLVMIntEQ;
    return predicate >= LLVMIntSGT && predicate <= LLVMIntSLE;
}

static bool wants_sign(const struct access *load)
{
    FOR_EACH_USE (use, load->instruction) {
        if (is_signed_comparison(LLVMGetUser(use))) {
            return true;
        }
    }
    return pack_extension(load) == EXTENSION_SIGN;
}

/*
 * The back end sees one block at a time, and would extend a narrow value again where it is used. So
 * the users get theirs from an extension that the load can do for nothing, which is returned.
 */
static LLVMValueRef widen(const struct job *job, LLVMBuilderRef builder, const struct access *load)
{
    LLVMTypeRef type = LLVMInt64TypeInContext(job->ir->context);
    LLVMOpcode extension = wants_sign(load) ? LLVMSExt : LLVMZExt;
    LLVMPositionBuilderBefore(
        builder, LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(load->instruction)));
    edit_locate_at(builder, load->instruction);

    LLVMValueRef wide = LLVMBuildCast(builder, extension, load->instruction, type, "");
    LLVMReplaceAllUsesWith(load->instruction, LLVMBuildTrunc(builder, wide, load->type, ""));
    LLVMSetOperand(wide, 0, load->instruction);
    return wide;
}

static void hold_load(const struct job *job, LLVMBuilderRef builder, LLVMValueRef instruction)
{
    struct access load;
    if (LLVMGetFirstUse(instruction) && !is_used_at_home(instruction) &&
        access_describe(job->ir, instruction, &load) &&
        pack_refusal(&job->target, &load, &load) == CAIF_REASON_NONE) {
        bool is_narrow = pack_extension(&load) != EXTENSION_NONE;
        hold_build(job->ir, builder, is_narrow ? widen(job, builder, &load) : instruction);
    }
}

void motion_finish(const struct job *job)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(job->ir->context);
    FOR_EACH_BLOCK (block, job->function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (LLVMIsALoadInst(instruction) &&
                ir_metadata(job->ir, instruction, METADATA_SPECULATED)) {
                LLVMSetMetadata(instruction, job->ir->metadata_kinds[METADATA_SPECULATED], NULL);
                hold_load(job, builder, instruction);
            }
        }
    }
    LLVMDisposeBuilder(builder);
}
