/*
 * What moves loses its source location, as in LLVM's own passes: a debugger or a sampling profiler
 * would otherwise report a line that did not run. Debug records stay where they were.
 */
#include "speculate/rewrite.h"

#include <llvm-c/DebugInfo.h>

#include "ir/edit.h"

/* The arguments of llvm.prefetch, after the address. */
enum {
    PREFETCH_FOR_READING = 0,
    PREFETCH_INTO_EVERY_CACHE = 3,
    PREFETCH_DATA = 1
};

static void raise_to(LLVMBuilderRef builder, LLVMValueRef instruction, LLVMValueRef place)
{
    edit_move_before(builder, instruction, place);
    LLVMInstructionSetDebugLoc(instruction, NULL);
}

static void mark(const struct ir_module *ir, LLVMValueRef load)
{
    LLVMValueRef node =
        LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, NULL, 0));
    LLVMSetMetadata(load, ir->metadata_kinds[METADATA_SPECULATED], node);
}

static void build_prefetch(const struct ir_module *ir, LLVMBuilderRef builder,
                           const struct proposal *proposal)
{
    LLVMTypeRef word = LLVMInt32TypeInContext(ir->context);
    LLVMValueRef arguments[] = {
        proposal->load.pointer,
        LLVMConstInt(word, PREFETCH_FOR_READING, false),
        LLVMConstInt(word, PREFETCH_INTO_EVERY_CACHE, false),
        LLVMConstInt(word, PREFETCH_DATA, false),
    };
    LLVMTypeRef pointer = LLVMTypeOf(proposal->load.pointer);
    LLVMValueRef callee =
        LLVMGetIntrinsicDeclaration(ir->module, ir->intrinsic_ids[INTRINSIC_PREFETCH], &pointer, 1);

    LLVMPositionBuilderBefore(builder, proposal->place);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, arguments, COUNT_OF(arguments),
                   "");
}

static void move_up(struct mover *mover, LLVMBuilderRef builder, const struct proposal *proposal)
{
    /* A ticket has its own chain stripped too, but a prefetch has no ticket. */
    for (size_t index = 0; index < proposal->chain.count; index++) {
        raise_to(builder, proposal->chain.members[index], proposal->place);
        safety_strip(&mover->alias, proposal->chain.members[index]);
    }
    if (proposal->motive == MOTIVE_PREFETCH) {
        build_prefetch(mover->job->ir, builder, proposal);
    } else {
        raise_to(builder, proposal->load.instruction, proposal->place);
    }

    for (size_t index = 0; index < proposal->ticket_count; index++) {
        const struct ticket *ticket = &proposal->tickets[index];
        safety_secure(&ticket->speculation, &ticket->proof, builder);
    }
    for (size_t index = 0; index < proposal->ticket_count; index++) {
        mark(mover->job->ir, proposal->tickets[index].speculation.load);
    }
    if (proposal->partner) {
        mark(mover->job->ir, proposal->partner);
    }
}

void rewrite_apply(struct mover *mover, const struct proposal *proposal)
{
    if (proposal->motive == MOTIVE_REUSE) {
        LLVMReplaceAllUsesWith(proposal->load.instruction, proposal->partner);
        addresses_forget(&mover->alias.addresses);
        return;
    }
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(mover->job->ir->context);
    move_up(mover, builder, proposal);
    LLVMDisposeBuilder(builder);
}
