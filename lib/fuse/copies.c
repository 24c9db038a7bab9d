#include "fuse/copies.h"

#include "fuse/fusible.h"
#include "ir/edit.h"
#include "ir/effects.h"
#include "ir/walk.h"

enum {
    MOST_PIECES = 8, /* The back end calls memcpy for more. */
    WIDEST_PIECE_BYTES = 8,
    DESTINATION = 0,
    SOURCE = 1
};

struct pieces {
    unsigned count;
    unsigned sizes_bytes[MOST_PIECES];
};

static uint64_t alignment_of(const struct job *job, LLVMValueRef call, unsigned argument)
{
    LLVMAttributeRef attribute =
        LLVMGetCallSiteEnumAttribute(call, argument + 1, job->ir->attribute_kinds[ATTRIBUTE_ALIGN]);
    return attribute ? LLVMGetEnumAttributeValue(attribute) : 1;
}

/* The widest aligned pieces, as the back end would choose them. None, if there are too many. */
static struct pieces divide(const struct job *job, LLVMValueRef call)
{
    uint64_t size_bytes =
        min_u64(alignment_of(job, call, DESTINATION), alignment_of(job, call, SOURCE));
    size_bytes = min_u64(size_bytes, WIDEST_PIECE_BYTES);

    struct pieces pieces = {0};
    for (uint64_t rest_bytes = call_argument_bytes(job->ir, call); rest_bytes > 0;
         rest_bytes -= size_bytes) {
        if (pieces.count == MOST_PIECES) {
            return (struct pieces){0};
        }
        while (size_bytes > rest_bytes) {
            size_bytes /= 2;
        }
        pieces.sizes_bytes[pieces.count++] = (unsigned)size_bytes;
    }
    return pieces;
}

/* The back end does better where it knows the contents, or can raise a stack slot's alignment. */
static bool is_worth_expanding(LLVMValueRef call, const struct pieces *pieces)
{
    LLVMValueRef source = ir_without_offsets(LLVMGetOperand(call, SOURCE));
    LLVMValueRef destination = ir_without_offsets(LLVMGetOperand(call, DESTINATION));
    bool is_final = !LLVMIsAConstant(source) && !LLVMIsAConstant(destination) &&
                    !LLVMIsAAllocaInst(source) && !LLVMIsAAllocaInst(destination);
    return pieces->count >= 2 && !(LLVMIsAGlobalVariable(source) && LLVMIsGlobalConstant(source)) &&
           (pieces->sizes_bytes[0] == WIDEST_PIECE_BYTES || is_final);
}

static LLVMValueRef build_address(LLVMBuilderRef builder, LLVMValueRef call, unsigned argument,
                                  int64_t offset_bytes)
{
    LLVMValueRef pointer = LLVMGetOperand(call, argument);
    return offset_bytes ? edit_build_offset(builder, pointer, offset_bytes) : pointer;
}

static void expand(const struct job *job, LLVMBuilderRef builder, LLVMValueRef call,
                   const struct pieces *pieces)
{
    LLVMPositionBuilderBefore(builder, call);
    edit_locate_at(builder, call);

    int64_t offset_bytes = 0;
    LLVMValueRef first_store = NULL; /* Of a pair that lacks its second half. */
    for (unsigned index = 0; index < pieces->count; index++) {
        unsigned size_bytes = pieces->sizes_bytes[index];
        LLVMTypeRef type = LLVMIntTypeInContext(job->ir->context, 8 * size_bytes);

        LLVMPositionBuilderBefore(builder, first_store ? first_store : call);
        LLVMValueRef to = build_address(builder, call, DESTINATION, offset_bytes);
        LLVMValueRef from = build_address(builder, call, SOURCE, offset_bytes);
        LLVMValueRef load = LLVMBuildLoad2(builder, type, from, "");
        LLVMSetAlignment(load, size_bytes);

        LLVMPositionBuilderBefore(builder, call);
        LLVMValueRef store = LLVMBuildStore(builder, load, to);
        LLVMSetAlignment(store, size_bytes);
        first_store = first_store ? NULL : store;
        offset_bytes += size_bytes;
    }

    remarks_add_passed(&job->report->remarks, "CopyExpanded", "copy written as pairs of accesses",
                       call);
    LLVMInstructionEraseFromParent(call);
}

/* With vectors or misaligned accesses, the back end has wider pieces than these. */
static bool is_wanted(const struct job *job)
{
    const struct target *target = &job->target;
    const struct settings *settings = job->settings;
    return settings->level == LEVEL_FULL && settings->expand_copies &&
           rules_pair_kind(&settings->rule_set, RISCV_UNIT_LOAD) &&
           target->architecture == ARCHITECTURE_RV64 && !target->prefers_small_code &&
           !target->is_sanitized && !target->allows_misaligned &&
           !target_mentions_feature(job->function, "+zve");
}

void copies_expand(const struct job *job)
{
    if (!is_wanted(job)) {
        return;
    }

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(job->ir->context);
    FOR_EACH_BLOCK (block, job->function) {
        LLVMValueRef next;
        for (LLVMValueRef call = LLVMGetFirstInstruction(block); call; call = next) {
            next = LLVMGetNextInstruction(call);
            if (!LLVMIsACallInst(call) || ir_intrinsic(job->ir, call) != INTRINSIC_MEMCPY ||
                call_is_volatile(job->ir, call) || LLVMGetNumOperandBundles(call) > 0) {
                continue;
            }
            struct pieces pieces = divide(job, call);
            if (is_worth_expanding(call, &pieces)) {
                expand(job, builder, call, &pieces);
            }
        }
    }
    LLVMDisposeBuilder(builder);
}
