/*
 * Carries out a checked move, and keeps the record of pinned pairs.
 *
 * Debug records stay where they were, so a variable still changes at the same point in the source.
 */
#include "fuse/hoist.h"

#include <llvm-c/DebugInfo.h>

#include "ir/edit.h"

/* The builder would otherwise give each instruction the location of the one that it precedes. */
static void insert(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    size_t length;
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMInsertIntoBuilderWithName(builder, instruction, LLVMGetValueName2(instruction, &length));
}

static void move_after(LLVMBuilderRef builder, LLVMValueRef instruction, LLVMValueRef predecessor)
{
    LLVMInstructionRemoveFromParent(instruction);
    LLVMPositionBuilderBeforeInstrAndDbgRecords(builder, LLVMGetNextInstruction(predecessor));
    insert(builder, instruction);
}

/* Not `inbounds`: nothing is known of the path from the head's address to the tail's. */
static void derive_address(LLVMBuilderRef builder, const struct hoist_request *request)
{
    LLVMValueRef pointer = LLVMGetOperand(request->head, access_pointer_index(request->head));
    LLVMPositionBuilderBefore(builder, request->head);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(request->tail));
    pointer = edit_build_offset(builder, pointer, request->distance_bytes);
    LLVMSetOperand(request->tail, access_pointer_index(request->tail), pointer);
}

static void raise_tail(LLVMBuilderRef builder, const struct move *move)
{
    for (size_t index = 0; index < move->catalyst_count; index++) {
        if (move->in_chain[index]) {
            edit_move_before(builder, move->catalyst[index], move->request.head);
        }
    }
    move_after(builder, move->request.tail, move->request.head);
}

static void sink_head(LLVMBuilderRef builder, const struct move *move)
{
    edit_move_before(builder, move->request.head, move->request.tail);
    for (size_t index = move->catalyst_count; index-- > 0;) {
        if (move->in_chain[index]) {
            move_after(builder, move->catalyst[index], move->request.tail);
        }
    }
}

void hoist_apply(const struct hoister *hoister, const struct move *move)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(hoister->alias->ir.context);
    (move->request.sinks ? sink_head : raise_tail)(builder, move);
    if (move->request.derives_address) {
        derive_address(builder, &move->request);
    }
    LLVMDisposeBuilder(builder);
}

bool hoist_pin(struct hoister *hoister, LLVMValueRef head, LLVMValueRef tail)
{
    if (!map_put(&hoister->arena, &hoister->partners, pointer_key(head), tail)) {
        return false;
    }
    if (!map_put(&hoister->arena, &hoister->partners, pointer_key(tail), head)) {
        map_put(&hoister->arena, &hoister->partners, pointer_key(head), NULL);
        return false;
    }
    return true;
}

void hoist_forget(struct hoister *hoister)
{
    arena_release(&hoister->arena);
    hoister->partners = (struct map){0};
}
