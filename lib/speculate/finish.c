/* Makes the motion last through the back end. A packed pair needs no help. */
#include <llvm-c/DebugInfo.h>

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

/* A load's only user, if that is an extension which the load's instruction can do; or NULL. */
static LLVMValueRef sole_extension(LLVMValueRef load)
{
    LLVMUseRef use = LLVMGetFirstUse(load);
    LLVMValueRef user = LLVMGetNextUse(use) ? NULL : LLVMGetUser(use);
    bool extends = LLVMIsASExtInst(user) || LLVMIsAZExtInst(user);
    unsigned bits = extends ? LLVMGetIntTypeWidth(LLVMTypeOf(user)) : 0;
    return bits == 32 || bits == 64 ? user : NULL;
}

/* The back end sees one block at a time, so the extension must come along to be free. */
static void hold_load(const struct job *job, LLVMBuilderRef builder, LLVMValueRef load)
{
    struct access access;
    if (!LLVMGetFirstUse(load) || !access_describe(job->ir, load, &access) ||
        pack_refusal(&job->target, &access, &access) != CAIF_REASON_NONE) {
        return;
    }

    LLVMValueRef extension = sole_extension(load);
    if (extension && !is_used_at_home(load)) {
        edit_move_before(builder, extension,
                         LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(load)));
        LLVMInstructionSetDebugLoc(extension, NULL);
        if (LLVMIsAZExtInst(extension)) {
            LLVMSetNNeg(extension, false);
        }
    }
    LLVMValueRef held = extension ? extension : load;
    if (!is_used_at_home(held)) {
        hold_build(job->ir, builder, held);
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
