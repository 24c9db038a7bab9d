#include "ir/isolate.h"

#include "ir/edit.h"
#include "ir/walk.h"

static unsigned count_exits(const struct loop *loop, LLVMBasicBlockRef block)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    unsigned count = 0;
    for (unsigned edge = 0; edge < LLVMGetNumSuccessors(terminator); edge++) {
        count += !loop_contains(loop, LLVMGetSuccessor(terminator, edge));
    }
    return count;
}

bool isolate_is_possible(const struct loop *loop)
{
    if (!loop->latch || !LLVMIsABranchInst(LLVMGetBasicBlockTerminator(loop->latch))) {
        return false;
    }
    for (size_t index = 0; index < loop->blocks.count; index++) {
        LLVMBasicBlockRef block = loop->blocks.items[index];
        if (count_exits(loop, block) != (block == loop->latch)) {
            return false;
        }
    }
    return true;
}

/* Counts the edges into the loop, and names the source of one. */
static unsigned find_entries(const struct loop *loop, LLVMBasicBlockRef *source)
{
    unsigned count = 0;
    FOR_EACH_USE (use, LLVMBasicBlockAsValue(loop->header)) {
        LLVMBasicBlockRef block = LLVMGetInstructionParent(LLVMGetUser(use));
        if (block != loop->latch) {
            *source = block;
            count++;
        }
    }
    return count;
}

/* A phi cannot lose entries, so one in the preheader and one in the header take its place. */
static void split_phi(LLVMBuilderRef builder, const struct loop *loop, LLVMValueRef phi,
                      LLVMBasicBlockRef preheader)
{
    LLVMPositionBuilderAtEnd(builder, preheader);
    LLVMValueRef start = edit_build_copy(builder, phi);
    for (unsigned index = 0; index < LLVMCountIncoming(phi); index++) {
        LLVMBasicBlockRef source = LLVMGetIncomingBlock(phi, index);
        if (source != loop->latch) {
            edit_add_incoming(start, LLVMGetIncomingValue(phi, index), source);
        }
    }

    LLVMPositionBuilderBefore(builder, phi);
    LLVMValueRef carried = edit_build_copy(builder, phi);
    edit_add_incoming(carried, start, preheader);
    edit_add_incoming(carried, edit_incoming_from(phi, loop->latch), loop->latch);
    edit_replace(phi, carried);
}

static LLVMBasicBlockRef merge_entries(LLVMBuilderRef builder, const struct loop *loop,
                                       const char *name)
{
    LLVMValueRef back_branch = LLVMGetBasicBlockTerminator(loop->latch);
    LLVMBasicBlockRef preheader = LLVMInsertBasicBlockInContext(
        LLVMGetTypeContext(LLVMTypeOf(back_branch)), loop->header, name);

    LLVMValueRef next;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(loop->header); LLVMIsAPHINode(phi);
         phi = next) {
        next = LLVMGetNextInstruction(phi);
        split_phi(builder, loop, phi, preheader);
    }

    LLVMUseRef next_use;
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(loop->header)); use;
         use = next_use) {
        next_use = LLVMGetNextUse(use);
        if (LLVMGetUser(use) != back_branch) {
            edit_set_use(use, LLVMBasicBlockAsValue(preheader));
        }
    }

    LLVMPositionBuilderAtEnd(builder, preheader);
    edit_locate_at(builder, back_branch);
    LLVMBuildBr(builder, loop->header);
    return preheader;
}

LLVMBasicBlockRef isolate_entry(LLVMBuilderRef builder, const struct loop *loop, const char *name)
{
    LLVMBasicBlockRef source = NULL;
    if (find_entries(loop, &source) != 1) {
        return merge_entries(builder, loop, name);
    }
    LLVMBasicBlockRef preheader = edit_split_edge(builder, source, loop->header, name);
    LLVMMoveBasicBlockBefore(preheader, loop->header);
    return preheader;
}

LLVMBasicBlockRef isolate_preheader(LLVMBuilderRef builder, const struct loop *loop,
                                    const char *name)
{
    LLVMBasicBlockRef entering = loop_entering_block(loop);
    LLVMValueRef jump = entering ? LLVMIsABranchInst(LLVMGetBasicBlockTerminator(entering)) : NULL;
    return jump && !LLVMIsConditional(jump) ? entering : isolate_entry(builder, loop, name);
}

static void close_value(LLVMBuilderRef builder, const struct loop *loop, LLVMValueRef value)
{
    LLVMValueRef outside = NULL;
    LLVMUseRef next;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = next) {
        next = LLVMGetNextUse(use);
        if (!loop_defines(loop, LLVMGetUser(use))) {
            outside = outside ? outside : LLVMBuildPhi(builder, LLVMTypeOf(value), "");
            edit_set_use(use, outside);
        }
    }
    if (outside) {
        edit_add_incoming(outside, value, loop->latch);
    }
}

LLVMBasicBlockRef isolate_exit(LLVMBuilderRef builder, const struct loop *loop, const char *name)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop->latch);
    LLVMBasicBlockRef after = LLVMGetSuccessor(branch, LLVMGetSuccessor(branch, 0) == loop->header);
    LLVMBasicBlockRef exit = edit_split_edge(builder, loop->latch, after, name);

    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(exit));
    for (size_t index = 0; index < loop->blocks.count; index++) {
        FOR_EACH_INSTRUCTION (instruction, loop->blocks.items[index]) {
            close_value(builder, loop, instruction);
        }
    }
    return exit;
}
