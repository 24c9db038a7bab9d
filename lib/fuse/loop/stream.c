/*
 * A stream reaches its end when the counter does. It could get there sooner only if the iterations
 * still to run took it right round the address space, and since each of them is sure to run and to
 * access it, that would overrun its object.
 */
#include "fuse/loop/stream.h"

#include "ir/copy.h"
#include "ir/edit.h"
#include "ir/effects.h"
#include "ir/walk.h"

enum {
    LARGEST_STRIDE_BYTES = 1 << 19,
    LARGEST_OFFSET_BYTES = 1536, /* Leaves room in a 12-bit offset for the later iterations. */
    DEEPEST_ADDRESS = 8,
};

static bool always_reaches_latch(const struct ir_module *ir, const struct loop *loop)
{
    for (size_t index = 0; index < loop->blocks.count; index++) {
        FOR_EACH_INSTRUCTION (instruction, loop->blocks.items[index]) {
            struct access access;
            if ((effects_is_call(instruction) && call_may_not_return(ir, instruction)) ||
                (access_describe(ir, instruction, &access) && !access_is_plain(&access))) {
                return false;
            }
        }
    }
    return !loop->has_inner_cycle;
}

static bool is_header_phi(const struct loop *loop, LLVMValueRef value)
{
    return LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == loop->header;
}

/* Whether what a value is in the first iteration can be computed before the loop. */
static bool is_known_on_entry(const struct loop *loop, LLVMValueRef value, unsigned depth)
{
    if (!loop_defines(loop, value) || is_header_phi(loop, value)) {
        return true;
    }
    bool is_known =
        depth < DEEPEST_ADDRESS &&
        (LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsAGetElementPtrInst(value));
    for (int index = 0; is_known && index < LLVMGetNumOperands(value); index++) {
        is_known = is_known_on_entry(loop, LLVMGetOperand(value, index), depth + 1);
    }
    return is_known;
}

static bool is_within(int64_t value, int64_t limit)
{
    return value >= -limit && value <= limit;
}

static struct stream *find_stream(struct streams *streams, struct member *member)
{
    for (size_t index = 0; index < streams->count; index++) {
        const struct reference *first = streams->items[index].members.items[0].reference;
        member->offset_bytes = (int64_t)(member->reference->evolution.start.constant -
                                         first->evolution.start.constant);
        if (dependence_move_together(first, member->reference) &&
            is_within(member->offset_bytes, LARGEST_OFFSET_BYTES)) {
            return &streams->items[index];
        }
    }
    return NULL;
}

static struct stream *open_stream(struct streams *streams, const struct loop *loop,
                                  struct member *member)
{
    const struct reference *reference = member->reference;
    int64_t stride_bytes;
    if (streams->count == STREAMS_MOST || !reference->is_affine ||
        !evolution_constant_stride(&reference->evolution, 0, &stride_bytes) || stride_bytes == 0 ||
        !is_within(stride_bytes, LARGEST_STRIDE_BYTES) ||
        !is_known_on_entry(loop, reference->access.pointer, 0)) {
        return NULL;
    }
    member->offset_bytes = 0;
    streams->items[streams->count] = (struct stream){.stride_bytes = stride_bytes};
    return &streams->items[streams->count++];
}

/* Lists the accesses that run in every iteration, or the others, which start no stream. */
static bool list_members(struct streams *streams, struct dependences *dependences, bool are_sure)
{
    bool succeeded = true;
    for (size_t index = 0; succeeded && index < dependences->references.count; index++) {
        struct member member = {.reference = dependences->references.items[index]};
        if (dependence_always_runs(dependences, member.reference) != are_sure) {
            continue;
        }
        struct stream *stream = find_stream(streams, &member);
        if (!stream && are_sure) {
            stream = open_stream(streams, dependences->nest.root, &member);
        }
        succeeded = !stream || VECTOR_PUSH(&dependences->arena, &stream->members, member);
    }
    return succeeded;
}

bool streams_find(struct streams *streams, struct dependences *dependences)
{
    streams->count = 0;
    return !always_reaches_latch(&dependences->alias->ir, dependences->nest.root) ||
           (list_members(streams, dependences, true) && list_members(streams, dependences, false));
}

/* The first iteration is sure to compute the same, so every flag stays true. */
static LLVMValueRef build_on_entry(struct copy *copy, LLVMBuilderRef builder,
                                   const struct loop *loop, LLVMValueRef value)
{
    if (!loop_defines(loop, value) || copy_of(copy, value) != value) {
        return copy_of(copy, value);
    }
    if (is_header_phi(loop, value)) {
        copy_substitute(copy, value, loop_first_value(loop, value));
        return copy_of(copy, value);
    }
    for (int index = 0; index < LLVMGetNumOperands(value); index++) {
        build_on_entry(copy, builder, loop, LLVMGetOperand(value, index));
    }
    return copy_build_instruction(copy, builder, value);
}

static LLVMValueRef build_walker(LLVMBuilderRef builder, const struct loop *loop,
                                 LLVMBasicBlockRef preheader, const struct stream *stream,
                                 LLVMValueRef start)
{
    LLVMValueRef back_branch = LLVMGetBasicBlockTerminator(loop->latch);
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(loop->header));
    edit_locate_at(builder, back_branch);
    LLVMValueRef walker = LLVMBuildPhi(builder, LLVMTypeOf(start), "stream");

    LLVMPositionBuilderBefore(builder, back_branch);
    edit_add_incoming(walker, start, preheader);
    edit_add_incoming(walker, edit_build_offset(builder, walker, stream->stride_bytes),
                      loop->latch);
    return walker;
}

static void follow_walker(LLVMBuilderRef builder, const struct stream *stream, LLVMValueRef walker)
{
    for (size_t index = 0; index < stream->members.count; index++) {
        const struct member *member = &stream->members.items[index];
        LLVMValueRef access = member->reference->access.instruction;
        LLVMPositionBuilderBefore(builder, access);
        edit_locate_at(builder, access);
        LLVMValueRef pointer = member->offset_bytes
                                   ? edit_build_offset(builder, walker, member->offset_bytes)
                                   : walker;
        LLVMSetOperand(access, access_pointer_index(access), pointer);
    }
}

bool streams_walk(const struct streams *streams, struct dependences *dependences,
                  LLVMBuilderRef builder, LLVMBasicBlockRef preheader, LLVMValueRef *pacer)
{
    const struct loop *loop = dependences->nest.root;
    struct copy copy;
    if (!copy_prepare(&copy, &dependences->arena, loop->blocks.items, loop->blocks.count)) {
        return false;
    }

    for (size_t index = 0; index < streams->count; index++) {
        const struct stream *stream = &streams->items[index];
        LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(preheader));
        LLVMValueRef start = build_on_entry(&copy, builder, loop,
                                            stream->members.items[0].reference->access.pointer);
        *pacer = build_walker(builder, loop, preheader, stream, start);
        follow_walker(builder, stream, *pacer);
    }
    return true;
}
