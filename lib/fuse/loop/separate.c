#include "fuse/loop/separate.h"

#include "ir/edit.h"
#include "ir/loops.h"
#include "ir/walk.h"

struct separation {
    LLVMBasicBlockRef header;
    LLVMBasicBlockRef join;        /* Where the back edges meet: an empty latch, or the header. */
    LLVMBasicBlockRef inner_latch; /* It leads to `join`. */
};

static bool only_joins(const struct loop *loop, LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    return block != loop->header && LLVMIsABranchInst(branch) && !LLVMIsConditional(branch) &&
           LLVMIsAPHINode(LLVMGetPreviousInstruction(branch));
}

/* What a phi of the header gets by way of `join`, which may choose among several values. */
static LLVMValueRef joined_value(const struct separation *separation, LLVMValueRef phi)
{
    return separation->join == separation->header ? phi : edit_incoming_from(phi, separation->join);
}

static bool is_phi_of(LLVMValueRef value, LLVMBasicBlockRef block)
{
    return LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == block;
}

/* Whether a block goes round or not by comparing `next`, which is `counter` plus a constant. */
static bool counts(LLVMBasicBlockRef block, LLVMValueRef counter, LLVMValueRef next)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
        LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1)) {
        return false;
    }
    LLVMValueRef test = LLVMIsAICmpInst(LLVMGetCondition(branch));
    bool steps = (ir_opcode(next) == LLVMAdd || ir_opcode(next) == LLVMGetElementPtr) &&
                 LLVMGetNumOperands(next) == 2 && LLVMGetOperand(next, 0) == counter &&
                 LLVMIsAConstantInt(LLVMGetOperand(next, 1));
    return steps && test &&
           (LLVMGetOperand(test, 0) == next || LLVMGetOperand(test, 1) == next ||
            LLVMGetOperand(test, 0) == counter);
}

/* The one back edge that steps a counter, if there are others and all of them start it afresh. */
static LLVMBasicBlockRef find_inner_latch(const struct loop *loop,
                                          const struct separation *separation, LLVMValueRef counter)
{
    LLVMValueRef phi = joined_value(separation, counter);
    LLVMBasicBlockRef latch = NULL;
    bool restarts = false;
    for (unsigned index = 0; is_phi_of(phi, separation->join) && index < LLVMCountIncoming(phi);
         index++) {
        LLVMBasicBlockRef source = LLVMGetIncomingBlock(phi, index);
        LLVMValueRef value = LLVMGetIncomingValue(phi, index);
        if (!loop_defines(loop, value)) {
            restarts |= loop_contains(loop, source);
        } else if (!latch && loop_contains(loop, source) && counts(source, counter, value)) {
            latch = source;
        } else {
            return NULL;
        }
    }
    return restarts ? latch : NULL;
}

/* Only the edges of branches and switches can be given another end. */
static bool may_redirect(LLVMValueRef phi)
{
    for (unsigned index = 0; index < LLVMCountIncoming(phi); index++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, index));
        if (!LLVMIsABranchInst(terminator) && !LLVMIsASwitchInst(terminator)) {
            return false;
        }
    }
    return true;
}

static bool find_separation(const struct loop *loop, struct separation *separation)
{
    bool has_join = loop->latch && only_joins(loop, loop->latch);
    *separation =
        (struct separation){.header = loop->header, .join = has_join ? loop->latch : loop->header};
    FOR_EACH_PHI (phi, loop->header) {
        separation->inner_latch = find_inner_latch(loop, separation, phi);
        if (separation->inner_latch) {
            return may_redirect(phi);
        }
    }
    return false;
}

/* Takes over the header's edges and phis. Each phi leaves in its place one that starts from it. */
static LLVMBasicBlockRef build_outer_header(LLVMBuilderRef builder, LLVMContextRef context,
                                            LLVMBasicBlockRef header)
{
    LLVMBasicBlockRef outer = LLVMInsertBasicBlockInContext(context, header, "restart");
    LLVMValueRef phi = LLVMGetFirstInstruction(header);
    for (unsigned index = 0; index < LLVMCountIncoming(phi); index++) {
        edit_redirect(LLVMGetIncomingBlock(phi, index), header, outer);
    }

    while (LLVMIsAPHINode(phi)) {
        LLVMPositionBuilderBefore(builder, phi);
        LLVMValueRef inner = edit_build_copy(builder, phi);
        LLVMReplaceAllUsesWith(phi, inner);
        edit_add_incoming(inner, phi, outer);

        LLVMInstructionRemoveFromParent(phi);
        LLVMPositionBuilderAtEnd(builder, outer);
        LLVMInsertIntoBuilder(builder, phi);
        phi = LLVMGetNextInstruction(inner);
    }
    LLVMBuildBr(builder, header);
    return outer;
}

/* The hints of the merged loop may have been meant for either. */
static void share_hints(const struct job *job, const struct separation *separation)
{
    static const char name[] = "llvm.loop";
    unsigned kind = LLVMGetMDKindIDInContext(job->ir->context, name, sizeof name - 1);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(separation->inner_latch);
    if (separation->join != separation->header && !LLVMGetMetadata(branch, kind)) {
        LLVMSetMetadata(branch, kind,
                        LLVMGetMetadata(LLVMGetBasicBlockTerminator(separation->join), kind));
    }
}

static void separate(const struct job *job, struct separation separation)
{
    LLVMBasicBlockRef header = separation.header;
    LLVMBasicBlockRef latch = separation.inner_latch;
    share_hints(job, &separation);

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(job->ir->context);
    separation.header = build_outer_header(builder, job->ir->context, header);
    separation.join = separation.join == header ? separation.header : separation.join;
    FOR_EACH_PHI (phi, header) {
        LLVMValueRef next = joined_value(&separation, LLVMGetIncomingValue(phi, 0));
        next = is_phi_of(next, separation.join) ? edit_incoming_from(next, latch) : next;
        edit_add_incoming(phi, next, latch);
    }
    edit_redirect(latch, separation.join, header);
    edit_rename_predecessor(builder, separation.join, latch, NULL);
    LLVMDisposeBuilder(builder);

    remarks_add_passed(&job->report->remarks, "Separated",
                       "loop separated from the one that restarts it",
                       LLVMGetBasicBlockTerminator(latch));
}

/* Outer loops come first, and separating one moves no block into or out of those inside it. */
bool separate_loops(const struct job *job)
{
    if (job->settings->level != LEVEL_FULL || !job->settings->separate_loops ||
        job->target.prefers_small_code) {
        return true;
    }

    struct arena arena = {0};
    struct loops loops;
    bool succeeded = loops_find(&loops, &arena, job->function);
    for (size_t index = 0; succeeded && index < loops.all.count; index++) {
        struct separation separation;
        if (find_separation(loops.all.items[index], &separation)) {
            separate(job, separation);
        }
    }
    arena_release(&arena);
    return succeeded;
}
